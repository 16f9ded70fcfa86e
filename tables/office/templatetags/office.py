from django import template

from tables.office import cells

register = template.Library()
register.filter("moment", cells.moment)
register.simple_tag(cells.link)
