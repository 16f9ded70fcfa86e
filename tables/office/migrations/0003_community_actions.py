from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("office", "0002_seal_log_and_add_groups"),
    ]

    operations = [
        migrations.AlterField(
            model_name="entry",
            name="action",
            field=models.CharField(
                choices=[
                    ("add_table", "Created a table"),
                    ("edit_table", "Edited a table"),
                    ("pause_table", "Paused a table"),
                    ("open_table", "Reopened a table"),
                    ("close_table", "Closed a table"),
                    ("free_seat", "Freed a seat"),
                    ("pause_room", "Paused the room"),
                    ("open_room", "Reopened the room"),
                    ("edit_notice", "Changed the notice to players"),
                    ("edit_community", "Changed the room's name or access"),
                    ("add_invitation", "Made an invitation"),
                    ("withdraw_invitation", "Withdrew an invitation"),
                    ("add_rules", "Created a rule set"),
                    ("edit_rules", "Edited a rule set"),
                    ("void", "Voided a round"),
                    ("rename", "Renamed a player"),
                    ("suspend", "Suspended a player"),
                    ("reinstate", "Lifted a suspension"),
                    ("reset_password", "Reset a password"),
                    ("adjust", "Adjusted chips"),
                    ("add_staff", "Added a member of staff"),
                    ("set_role", "Changed a role"),
                ],
                max_length=20,
            ),
        ),
    ]
