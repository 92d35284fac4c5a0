"""Holds the engine and the reference to the annotations in bindings/api. The cases themselves are in tests/api."""

import dataclasses
import json
import shutil
import sys

from harness import ROOT, GameTest, silence
from pictures import Picture


sys.path.append(str(ROOT / "tools/dev"))
import annotations  # noqa: E402
import reference  # noqa: E402


def as_lua(value):
    if dataclasses.is_dataclass(value):
        return as_lua({**vars(value), "text": "", "read_only": "read-only" in value.text.lower()})
    if isinstance(value, dict):
        return "{%s}" % ",".join(f"[{as_lua(key)}]={as_lua(item)}" for key, item in value.items())
    if isinstance(value, list):
        return "{%s}" % ",".join(map(as_lua, value))
    return json.dumps(value, ensure_ascii=False)


def api_module():
    sections = annotations.read()
    api = {
        "classes": {kind.name: kind for section in sections for kind in section.classes},
        "functions": [function for section in sections for function in section.functions],
        "aliases": {alias.name: alias.type for section in sections for alias in section.aliases},
    }
    return "return " + as_lua(api)


class Api(GameTest):
    def run_cases(self, name):
        picture = Picture.filled(32, 32, (255, 255, 255)).png()
        files = {"tests/api.lua": api_module(), "assets/a.png": picture, "assets/a.wav": silence()}
        game = self.game(files)
        shutil.copytree(ROOT / "tests/api", game, dirs_exist_ok=True)
        self.neap("test", game, "--filter", name, cwd=game)

    def test_the_engine_and_the_annotations_have_the_same_names(self):
        self.run_cases("names_test")

    def test_misuse_raises_at_the_scripts_line(self):
        self.run_cases("misuse_test")

    def test_extreme_values_do_no_harm(self):
        self.run_cases("extremes_test")

    def test_the_reference_is_current(self):
        self.assertTrue(reference.PAGE.read_text() == reference.render(), "run ./dev reference")
