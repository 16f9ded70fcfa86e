"""Reading any kind of table's scene."""

from tables.felt.crowd_scene import CrowdScene
from tables.felt.from_crowd import own_scene, whole_scene
from tables.felt.from_table import scene_of
from tables.felt.scene import Scene
from tables.play.step import read_table


def read_own(slug: str, player_id: int | None) -> Scene | CrowdScene:
    """Of a crowd, only this player's part."""
    state = read_table(slug)
    return own_scene(state, player_id) if state.table.crowd else scene_of(state)


def read_whole(slug: str) -> Scene | CrowdScene:
    while (state := read_table(slug)).table.crowd:
        scene = whole_scene(state)
        # Members are read after the round. If a beat ended in between, the two would not fit.
        if read_table(slug).moment == state.moment:
            return scene
    return scene_of(state)
