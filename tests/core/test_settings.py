import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gesture_app.core.errors import UserError
from gesture_app.core.settings import Settings, SettingsFile
from tests.helpers import ROOT


def test_settings_of_format_1_open_whole(tmp_path):
    path = shutil.copy(ROOT / "tests" / "fixtures" / "settings-1.json", tmp_path / "settings.json")
    file, stored = SettingsFile(path), json.loads(path.read_text())
    loaded = file.load()
    del stored["format_version"]
    assert file.problem == ""
    assert {name: getattr(loaded, name) for name in stored} == stored


@given(voice=st.text(), volume=st.floats(0, 1), models=st.dictionaries(st.text(), st.text()))
def test_what_is_saved_is_loaded(tmp_path_factory, voice, volume, models):
    file = SettingsFile(tmp_path_factory.mktemp("s") / "settings.json")
    settings = Settings(voice=voice, volume=volume, models=models)
    file.save(settings)
    assert file.load() == settings
    assert file.path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("content", ["", "{", "[1]", '{"format_version": "x"}'])
def test_a_damaged_file_gives_defaults_and_is_kept(tmp_path, content):
    file = SettingsFile(tmp_path / "settings.json")
    file.path.write_text(content)
    assert file.load() == Settings()
    assert "cannot be read" in file.problem
    file.save(Settings())
    assert (tmp_path / "settings.damaged.json").read_text() == content


def test_one_wrong_value_spoils_no_other(tmp_path):
    file = SettingsFile(tmp_path / "settings.json")
    file.path.write_text('{"format_version": 1, "volume": 7, "theme": "dark"}')
    assert file.load() == Settings(theme="dark")
    assert "volume" in file.problem


def test_a_newer_file_is_never_overwritten(tmp_path):
    file = SettingsFile(tmp_path / "settings.json")
    file.path.write_text('{"format_version": 99}')
    with pytest.raises(UserError, match="newer"):
        file.save(file.load())
    assert file.path.read_text() == '{"format_version": 99}'


def test_two_copies_keep_each_others_changes(tmp_path):
    files = [SettingsFile(tmp_path / "settings.json") for _ in range(3)]
    files[0].save(Settings(models={"signs": "old", "text": "mine"}))
    first, second = files[0].load(), files[1].load()
    first.theme, first.models = "dark", {"text": "mine", "letters": "a"}
    second.volume, second.models["digits"] = 0.5, "b"
    for _ in range(2):
        files[0].save(first)
        files[1].save(second)
    models = {"text": "mine", "letters": "a", "digits": "b"}
    assert files[2].load() == Settings(theme="dark", volume=0.5, models=models)
