"""Reads the LuaLS annotations in bindings/api, for the reference and for the tests that hold the engine to them."""

import re
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "bindings/api"


@dataclass
class Value:
    """A field, a parameter, a result or an alias."""

    name: str
    type: str
    text: str = ""
    optional: bool = False


@dataclass
class Function:
    owner: str
    name: str
    is_method: bool
    text: str
    parameters: list
    results: list
    overloads: list
    generics: list


@dataclass
class Class:
    name: str
    bases: list
    text: str
    overloads: list = field(default_factory=list)
    fields: list = field(default_factory=list)
    functions: list = field(default_factory=list)
    global_name: str = ""


@dataclass
class Section:
    title: str
    text: str = ""
    functions: list = field(default_factory=list)
    classes: list = field(default_factory=list)
    aliases: list = field(default_factory=list)


def split_type(text):
    """Parts a type from the words after it."""
    depth = 0
    for match in re.finditer(r'"[^"]*"|[(<{\[]|[)>}\]]|(?<![:|, ]) +(?![| ])', text):
        token = match[0]
        depth += (token in "(<{[") - (token in ")>}]")
        if token.isspace() and depth == 0:
            return text[: match.start()], text[match.end() :].lstrip("# ")
    return text, ""


def named_value(text):
    name, rest = re.match(r"(?:public )?(\[.*?\]|\S+) *(.*)", text).groups()
    kind, words = split_type(rest)
    return Value(name.rstrip("?"), kind.removesuffix("?"), words, name.endswith("?") or kind.endswith("?"))


def result(text):
    kind, rest = split_type(text)
    name, words = re.match(r"((?:[a-z_]\w*|\.\.\.)(?= |$))? *(.*)", rest).groups()
    return Value(name or "", kind, words)


def read_comment(lines):
    """Gives a comment's prose, and its tags in order. Prose after a tag carries that tag on."""
    prose, tags = [], []
    for line in lines:
        if tag := re.match(r"@(\w+) *(.*)", line):
            tags.append([tag[1], tag[2]])
        elif line.startswith("|"):
            tags[-1][1] += ("|" if " " in tags[-1][1] else " ") + split_type(line[1:].strip())[0]
        elif tags:
            tags[-1][1] += " " + line.strip()
        else:
            prose.append(line)
    return "\n".join(prose).strip(), tags


class Reader:
    def __init__(self):
        self.sections, self.classes, self.variables = [], {}, {}

    def read_file(self, path):
        text = path.read_text()
        heading = re.search(r"(?m)^-- ([^:\n]+): (.*(?:\n-- .*)*)", text)
        sentence = heading[2].replace("\n-- ", " ") if heading else ""
        self.sections.append(Section(heading[1] if heading else path.stem.title(), sentence[:1].upper() + sentence[1:]))
        comment = []
        for number, line in enumerate(text.splitlines() + [""], 1):
            if line.startswith("---"):
                comment.append(line[3:])
                continue
            try:
                self.read_statement(*read_comment(comment), line)
            except (KeyError, ValueError) as error:
                raise ValueError(f"{path}:{number}: cannot read this annotation ({error})") from None
            comment = []

    def read_statement(self, prose, tags, line):
        section, declared = self.sections[-1], None
        for tag, text in tags:
            if tag == "class":
                declared = self.declare(text, prose)
            elif tag == "field":
                declared.fields += [] if re.match("(private|package|protected) ", text) else [named_value(text)]
            elif tag == "overload" and declared:
                declared.overloads.append(text)
            elif tag == "alias":
                section.aliases.append(named_value(text))
                section.aliases[-1].text = section.aliases[-1].text or prose

        if table := re.fullmatch(r"(local )?(\w+) = \{\}", line):
            self.variables[table[2]] = declared
            declared.global_name = declared.global_name if table[1] else table[2]
        elif header := re.fullmatch(r"function (?:(\w+)([.:]))?(\w+)\((.*)\) end", line):
            self.read_function(prose, tags, *header.groups())
        elif line and not line.startswith("--"):
            raise ValueError("expected `Name = {}` or a function without a body")

    def declare(self, text, prose):
        name, bases, words = re.match(
            r"(?:\(\w+\) )?([\w.]+)(?:<.*?>)?(?: ?: ?(\S+(?:(?<=,) \S+)*))? *(.*)", text
        ).groups()
        if name not in self.classes:
            self.classes[name] = Class(name, re.findall(r"[\w.]+", bases or ""), prose or words)
            self.sections[-1].classes.append(self.classes[name])
        return self.classes[name]

    def read_function(self, prose, tags, variable, separator, name, parameter_names):
        def tagged(wanted):
            return [text for tag, text in tags if tag == wanted]

        parameters = [named_value(text) for text in tagged("param")]
        if [parameter.name for parameter in parameters] != re.findall(r"[\w.]+", parameter_names):
            raise ValueError("each parameter needs a @param, in order")
        owner = self.variables[variable] if variable else None
        generics = [part.split(":")[0].strip() for text in tagged("generic") for part in text.split(",")]
        results = [result(text) for text in tagged("return")]
        function = Function(
            owner.name if owner else "",
            name,
            separator == ":",
            prose,
            parameters,
            results,
            tagged("overload"),
            generics,
        )
        (owner or self.sections[-1]).functions.append(function)


def read():
    """Every section of the API, in the order of the files' names."""
    reader = Reader()
    for path in sorted(FOLDER.glob("*.lua")):
        reader.read_file(path)
    return reader.sections
