"""The API page: a Griffe extension that completes docstrings, and a hook that checks the result."""

import ast
import builtins
import logging
import re
import typing
from doctest import DocTestParser
from pathlib import Path

import griffe

logger = logging.getLogger("mkdocs.hooks.reference")  # a warning fails a strict build

# These parameters have one meaning throughout the package, so a docstring may omit them.
COMMON_PARAMETERS = {
    "X": "Rows of numbers and strings, with None or NaN if missing: lists, an array or a frame.",
    "y": "A label for each row.",
    "groups": "A group ID for each row. A group, such as one patient's visits, is never split.",
    "seed": "The random seed, which makes the result reproducible.",
    "row": "One row, with a value for each feature.",
    "point": "The output of the input layer.",
    "firing": "The output of the pattern layer.",
    "log_densities": "The output of the summation layer.",
    "distances": "Each neuron's distance u, in units of σ.",
    "cells": "Parameter settings, each with its scores.",
    "ax": "The matplotlib axes to draw on, or None for a new figure.",
}
DOCTEST_PATTERN = re.compile(r"^>>> .*?(?=\n\n|\Z)", re.M | re.S)
ENTRY_ID_PATTERN = re.compile(r'<h\d id="(minipnn\.[\w.]+)"')
HEADING_PATTERN = re.compile(r'(<h\d id="minipnn\.([\w.]+)".*?doc-object-name[^>]*>)\w+', re.S)
SIGNATURE_PATTERN = re.compile(r"doc-signature.*?<code>(.*?)</code>", re.S)


def get_parameters(definition):
    """Return the parameters of a function or of a class's constructor, without self and cls."""
    return [
        parameter for parameter in definition.parameters if parameter.name not in ("self", "cls")
    ]


def get_section_items(definition, section_kind):
    """Return the items of the docstring's section of `section_kind`, such as "parameters"."""
    sections = definition.docstring.parsed if definition.docstring else []
    return next((section.value for section in sections if section.kind.value == section_kind), [])


def get_items_by_name(definition, section_kind):
    return {item.name.lstrip("*"): item for item in get_section_items(definition, section_kind)}


def format_doctest_imports(doctest, module):
    """Return the import lines that `doctest` needs to run without the globals of `module`."""
    tree = ast.parse("".join(example.source for example in DocTestParser().get_examples(doctest)))
    used_names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    imported_names = {node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
    names_by_package = {}
    for name in sorted((used_names - imported_names) & module.members.keys()):
        package = module.imports.get(name, "minipnn").partition(".")[0]
        names_by_package.setdefault(package, []).append(name)
    return "".join(
        f">>> from {package} import {', '.join(names)}\n"
        for package, names in sorted(names_by_package.items())
    )


def add_common_parameters(definition):
    """Add to the docstring of `definition` each of `COMMON_PARAMETERS` that it omits."""
    parameters = get_parameters(definition)
    items_by_name = get_items_by_name(definition, "parameters")
    omitted_names = COMMON_PARAMETERS.keys() - items_by_name.keys()
    omitted_parameters = [parameter for parameter in parameters if parameter.name in omitted_names]
    if not (definition.docstring and omitted_parameters):
        return
    for parameter in omitted_parameters:
        items_by_name[parameter.name] = griffe.DocstringParameter(
            parameter.name,
            description=COMMON_PARAMETERS[parameter.name],
            annotation=parameter.annotation,
            value=parameter.default,
        )
    parameters_section = griffe.DocstringSectionParameters(
        [
            items_by_name[parameter.name]
            for parameter in parameters
            if parameter.name in items_by_name
        ]
    )
    summary, *other_sections = [
        section for section in definition.docstring.parsed if section.kind.value != "parameters"
    ]
    definition.docstring.parsed[:] = [summary, parameters_section, *other_sections]


class DocstringCompleter(griffe.Extension):
    def on_object(self, *, obj, **_):
        """Add imports to each doctest, and fence it: Markdown would parse >>> as a block quote."""

        def format_doctest(match):
            return f"```pycon\n{format_doctest_imports(match[0], obj.module)}{match[0]}\n```"

        if obj.docstring:
            obj.docstring.value = DOCTEST_PATTERN.sub(format_doctest, obj.docstring.value)

    def on_function(self, *, func, **_):
        if func.name == "__call__" and not func.docstring and func.parent.docstring:
            class_summary = func.parent.docstring.value.partition(".")[0]  # such as "Row -> point"
            func.docstring = griffe.Docstring(f"{class_summary}.", parent=func)
        add_common_parameters(func)

    def on_class(self, *, cls, **_):
        add_common_parameters(cls)


def find_function_omissions(function):
    """Yield each parameter and return value that `function` leaves undocumented.

    A method with a one-line docstring needs no sections, if that line names its parameters.
    """
    docstring = function.docstring.value
    is_one_line_method = function.parent.is_class and "\n" not in docstring
    documented_names = set(get_items_by_name(function, "parameters"))
    if is_one_line_method:
        documented_names.update(re.findall(r"\w+", docstring))
    for parameter in get_parameters(function):
        if parameter.annotation is None or parameter.name not in documented_names:
            yield f"the type and description of {parameter.name}"

    return_type = str(function.returns or "Any")
    is_return_documented = (
        return_type in ("None", "Self")
        or (is_one_line_method and return_type != "Any")
        or get_section_items(function, "returns")
    )
    if function.returns is None or not is_return_documented:
        yield "the return value"


def find_class_omissions(cls):
    """Yield each constructor parameter and field that `cls` leaves undocumented."""
    parameter_names = [parameter.name for parameter in get_parameters(cls)]
    field_names = [
        name
        for name, attribute in cls.attributes.items()
        if attribute.annotation and not (attribute.docstring or attribute.inherited)
    ]
    documented_names = get_items_by_name(cls, "parameters") | get_items_by_name(cls, "attributes")
    for name in dict.fromkeys(parameter_names + field_names):
        if name not in documented_names and name == name.strip("_"):  # neither private nor fitted
            yield f"the description of {name}"


def find_omissions(definition):
    """Return a phrase for each item that is missing from the API entry of `definition`."""
    if not definition.docstring:
        return ["a docstring"]
    if definition.is_attribute:
        return [] if definition.annotation else ["a type"]
    if definition.is_class:
        return list(find_class_omissions(definition))
    return list(find_function_omissions(definition))


def find_undefined_names(content, markdown):
    """Return the capitalized names in signatures that neither the page nor Python defines."""
    signatures = re.sub(r"<.*?>", "", " ".join(SIGNATURE_PATTERN.findall(content)))
    page_names = re.findall(r"(?:`|::: minipnn\.)(\w+)", markdown)
    defined_names = {*page_names, *vars(typing), *vars(builtins)}
    return sorted(set(re.findall(r"\b[A-Z]\w+", signatures)) - defined_names)


def on_page_content(content, page, **_):
    """Log a warning for each omission from the API page, and qualify the names in its headings."""
    if page.file.src_uri != "api.md":
        return content
    package = griffe.load(
        "minipnn",
        search_paths=[Path(__file__).parent.parent],
        docstring_parser="google",
        extensions=griffe.load_extensions(DocstringCompleter),
    )
    entry_names = [path.removeprefix("minipnn.") for path in ENTRY_ID_PATTERN.findall(content)]
    for name in entry_names:
        if omissions := find_omissions(package[name]):
            logger.warning(f"api.md: {name} is missing {', '.join(omissions)}")
    top_level_names = {name.partition(".")[0] for name in entry_names} - {"plots"}
    for name in sorted(top_level_names ^ set(package.exports)):
        logger.warning(f"api.md: {name} must be both on the page and in minipnn.__all__")
    for name in find_undefined_names(content, page.markdown):
        logger.warning(f"api.md: {name} is in a signature, so the table of types must define it")
    for toc_section in page.toc.items[0].children:
        for toc_entry in toc_section.children:
            toc_entry.title = toc_entry.id.removeprefix("minipnn.")
    return HEADING_PATTERN.sub(r"\1\2", content)
