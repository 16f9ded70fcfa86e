from casino.players.backends import SessionStore


def test_a_change_to_one_requests_session_reaches_no_other():
    signed = SessionStore().encode({"player": 1})
    SessionStore().decode(signed)["player"] = 2

    assert SessionStore().decode(signed) == {"player": 1}


def test_a_session_that_was_read_before_is_still_void_under_a_new_key(settings):
    signed = SessionStore().encode({"player": 1})
    assert SessionStore().decode(signed)
    settings.SECRET_KEY = "another" * 8

    assert SessionStore().decode(signed) == {}
