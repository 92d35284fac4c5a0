"""Writes docs/reference.md from the annotations."""

import re
from pathlib import Path

import annotations

PAGE = Path(__file__).resolve().parents[2] / "docs/reference.md"
INTRODUCTION = """# Reference

Every name that a script can use. `./dev reference` writes this page from the annotations in `bindings/api`, which are
also what an editor completes from. A `?` marks what may be left out, or may be nil.
"""


def table(headings, rows):
    def line(cells):
        return "| " + " | ".join(" ".join(cell.split()).replace("|", "\\|") for cell in cells) + " |"

    return ["\n".join(map(line, [headings, ["---"] * len(headings), *rows]))] if rows else []


def code(text):
    return "`" + text.replace("`", "") + "`"


def link(title):
    return "[%s](#%s)" % (title, re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-"))


def typed(value):
    return f"{value.name}{'?' if value.optional else ''}: {value.type}"


def function_row(function, owner=None):
    prefix = ""
    if owner:
        prefix = (
            owner.name[0].lower() + owner.name[1:] + ":"
            if function.is_method
            else (owner.global_name or owner.name) + "."
        )
    call = f"{prefix}{function.name}({', '.join(map(typed, function.parameters))})"
    calls = [call] + [
        prefix + function.name + text.removeprefix("fun") for text in function.overloads if "`" not in text
    ]
    notes = [
        f"{code(value.name)}: {value.text}"
        for value in function.parameters + function.results
        if value.text and value.name
    ]
    notes += [value.text for value in function.results if not value.name]
    results = ", ".join(code(value.type) for value in function.results)
    return ["<br>".join(map(code, calls)), results, " ".join([function.text] + notes)]


def describe_class(kind, known):
    parts = [f"### {kind.name}", kind.text]
    if kind.bases:
        parts[-1] += " It has all that a %s has." % " and a ".join(
            link(b) if b in known else code(b) for b in kind.bases
        )
    if kind.overloads:
        parts.append(
            " or ".join(code((kind.global_name or kind.name) + text.removeprefix("fun")) for text in kind.overloads)
        )
    fields = [[code(field.name), code(field.type + "?" * field.optional), field.text] for field in kind.fields]
    parts += table(["Name", "Type", "Is"], fields)
    return parts + table(["Call", "Gives", "Does"], [function_row(function, kind) for function in kind.functions])


def render():
    sections = annotations.read()
    known = {kind.name for section in sections for kind in section.classes}
    contents = [[section.title, ", ".join(link(kind.name) for kind in section.classes)] for section in sections]
    parts = [INTRODUCTION, *table(["Topic", "Classes"], contents)]
    for section in sections:
        parts += [f"## {section.title}", section.text]
        parts += table(["Call", "Gives", "Does"], [function_row(function) for function in section.functions])
        parts += table(["Type", "Stands for", "Is"], [[code(a.name), code(a.type), a.text] for a in section.aliases])
        for kind in section.classes:
            parts += describe_class(kind, known)
    return "\n\n".join(part.strip() for part in parts if part.strip()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render())
