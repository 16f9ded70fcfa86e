from django.contrib.admin import apps


class AdminConfig(apps.SimpleAdminConfig):
    """Without autodiscovery: other packages' pages would change things with no reason or log."""

    default_site = "tables.office.site.Office"
    default = False
