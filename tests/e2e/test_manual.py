"""Runs every Lua example in the manual. Each page is a game, made of the blocks that begin with a file's name."""

import json
import re
import textwrap

from harness import ROOT, GameTest, silence
from pictures import Picture

EXEMPT = {"architecture.md", "reference.md"}  # Outlines and signatures, not programs.
BLOCK = re.compile(r"(?ms)^ *```(\w+)\n(.*?)^ *```$")
FILE_NAME = re.compile(r"(?:--|//) ((?:scripts|assets|tests)/\S+\.\w+)\n")


def stand_ins(text):
    """A picture or a sound for each one that the page names. A sound's format is told by its contents."""
    names = re.findall(r'"(assets/[^"]+\.(png|wav|ogg))"', text)
    return {
        name: Picture.filled(256, 256, (255, 255, 255)).png() if kind == "png" else silence() for name, kind in names
    }


def exercise(name, code):
    """Lua that loads a script and, if that defines a behaviour, runs one beside the components that it looks up."""
    lines = [f"require {json.dumps(name[len('scripts/'):-len('.lua')].replace('/', '.'))}"]
    neighbours = sorted(set(re.findall(r'self:GetComponent\("(\w+)"\)', code)))
    for behaviour in re.findall(r'Behaviour\("(\w+)"', code):
        components = ", ".join(f'{{ Type = "{kind}" }}' for kind in neighbours + [behaviour])
        lines += [f"Entity.Spawn({{ Components = {{ {components} }} }})", "Test.Step(90)"]
    if re.search("OnDraw|OnGUI", code):
        lines.append("Test.Pixel(0, 0)")
    return "\n".join(lines)


def as_test(name, code):
    if re.search(r"(?m)^(describe|it)\(", code):
        return code
    return f'it("runs", function() {exercise(name, code) if name else code}\nend)\n'


class Manual(GameTest):
    def run_example(self, files, test):
        game = self.game({**files, "tests/example_test.lua": test})
        self.neap("test", game, "--filter", "example_test")


def add_examples(page):
    text = page.read_text()
    blocks = []
    for block in BLOCK.finditer(text):
        code = textwrap.dedent(block[2])
        named = FILE_NAME.match(code)
        blocks.append((text.count("\n", 0, block.start()) + 1, block[1], named and named[1], code))

    # An example sees each file as the page last gave it, or else as the page is about to.
    files = {**stand_ins(text), **{name: code for _, _, name, code in reversed(blocks) if name}}
    for line, language, name, code in blocks:
        if name:
            files = {**files, name: code}
        if language == "lua":
            title = "test_%s_line_%d" % (re.sub(r"\W", "_", page.stem), line)
            setattr(Manual, title, lambda self, files=files, test=as_test(name, code): self.run_example(files, test))


for path in [*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")]:
    if path.name not in EXEMPT:
        add_examples(path)
