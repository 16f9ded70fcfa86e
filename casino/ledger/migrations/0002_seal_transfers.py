from django.db import migrations

from casino.base.seals import seal


class Migration(migrations.Migration):
    dependencies = [("ledger", "0001_initial")]
    operations = [seal("ledger_transfer")]
