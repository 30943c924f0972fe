"""A new column that can hold text fails here until erasure knows what to do with it."""

from sqlalchemy import Boolean, Float, Integer

from arena.store.erasure import words
from arena.store.tables import RoomRow

# `erase_player` empties these, as `erase_words` does those that hold words.
# tests/test_private_words.py searches every file for them.
ERASED = {
    "alert": "text",
    "answer": "answers",
    "message": "text shown_text trace",
    "player": "external_id recruiter_study recruiter_session earlier_ids",
    "player_alert": "text",
    "redaction": "part question label",
    "script": "text",
    "tag": "kind tag coder",
    "verdict": "choice reason chips",
}
# Ids, times, fixed words, and what the host or the server wrote.
NOT_A_PLAYERS_WORDS = {
    "alert": "kind raised_at",
    "answer": "command_id form",
    "game": "source_game_id started_at ending",
    "message": "command_id",
    "player": "name token_hash joined_at half condition exit",
    "player_alert": "kind raised_at",
    "room": "mode study_text settings study_hash created_at pauses_ms slide owner "
    "name words_erased_at",
    "room_file": "content",
    "script": "submitted_at witness",
    "seat": "name excluded stepped_out fault bot_version bot_hash bot_style",
    "setting": "value",
    "spending": "witness",
    "verdict": "command_id",
}


def test_every_column_of_text_has_a_rule():
    found = {
        (table.name, column.name)
        for table in RoomRow.metadata.sorted_tables
        for column in table.columns
        if not (column.primary_key or column.foreign_keys)
        and not isinstance(column.type, Boolean | Float | Integer)
    }
    rules = (*ERASED.items(), *NOT_A_PLAYERS_WORDS.items())
    assert found == {(table, name) for table, names in rules for name in names.split()}


def test_erasing_a_rooms_words_covers_all_but_ids_and_choices():
    kept = {"player": ERASED["player"], "verdict": "choice chips"}
    for table in ERASED.keys() - {"answer", *words._ABOUT_WORDS}:
        covered = {*words._BLANKS.get(table, ()), *kept.get(table, "").split()}
        assert set(ERASED[table].split()) <= covered
