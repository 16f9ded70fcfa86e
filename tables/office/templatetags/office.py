from django import template

from tables.office import columns

register = template.Library()
register.filter("moment", columns.moment)
register.simple_tag(columns.link)
