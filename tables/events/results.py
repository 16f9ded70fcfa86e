"""An event's standings, for its results page and its downloads."""

from tables.felt.standings import Guest, Standing, standings_of
from tables.grading.queue import score_event
from tables.models import Event


def results_of(event: Event) -> tuple[Standing, ...]:
    if event.scored < event.played:
        score_event(event.table_id)
        event.refresh_from_db(fields=["scored", "worst"])
    listed = event.table.members.filter(removed=False).values_list(
        "player_id", "name", "player__username", "chips", "played", "saved"
    )
    guests = (
        Guest(player_id, name or username, chips or 0, played, saved)
        for player_id, name, username, chips, played, saved in listed
    )
    return standings_of(event, guests)
