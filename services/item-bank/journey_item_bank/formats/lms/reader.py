"""Finds the questions in what a learning platform exports: a package, or one XML file."""

import posixpath
import re
from functools import partial

from journey_item_bank.formats.entries import ItemFile
from journey_item_bank.formats.lms import moodle
from journey_item_bank.formats.packages import MANIFEST, Package
from journey_item_bank.formats.qti12.reader import Qti12Reader
from journey_item_bank.formats.qti21.reader import Qti21Reader
from journey_item_bank.formats.xml_elements import Element, parse_xml

_ROOT = re.compile(rb"<(?:\w+:)?(questestinterop|assessmentItem|assessmentTest|quiz)[\s>]")
_HEAD_BYTES = 4000


class LmsReader:
    def __init__(self, file: ItemFile, package: Package) -> None:
        file.holds_rich_text = True
        self._file = file
        self._package = package
        self._qti12 = Qti12Reader(file)
        self._qti21 = Qti21Reader(file, package)

    def read_package(self) -> None:
        heads = {
            # Without its NULs, UTF-16 can be searched too.
            name: self._package.read(name)[:_HEAD_BYTES].replace(b"\0", b"")
            for name in self._package.names
            if name.lower().endswith((".xml", ".qti", ".dat")) and not name.endswith(MANIFEST)
        }
        roots = {name: found[1] for name, head in heads.items() if (found := _ROOT.search(head))}
        tests = [name for name, root in roots.items() if root == b"assessmentTest"]
        for name in tests:
            self._qti21.read_test(self._parsed(name), name)
        listed = [name for name in self._qti21.listed if name in roots]
        # A quiz's copy of a question comes before the bank's, as it may stand under a case.
        others = sorted(roots, key=lambda name: b"<objectbank" in heads[name])
        for name in dict.fromkeys([*listed, *others]):
            if roots[name] != b"assessmentTest" and not self._has_fuller_twin(name, roots):
                self.read(self._parsed(name), name)
        self._qti21.name_unused()

    def read(self, root: Element, name: str = "") -> None:
        if root.tag == "questestinterop":
            self._qti12.read(root, partial(self._package.find, beside=name))
        elif root.tag == "assessmentItem":
            self._qti21.read_item(root, name)
        elif root.tag == "quiz":
            moodle.read(root, self._file)

    def _parsed(self, name: str) -> Element:
        return parse_xml(self._package.read(name), f"“{name[-80:]}”")

    def _has_fuller_twin(self, name: str, roots: dict[str, bytes]) -> bool:
        """Canvas writes each quiz in full, and again with what Common Cartridge allows."""
        folder, base = posixpath.split(name)
        above, quiz = posixpath.split(folder)
        twin = posixpath.join(above, "non_cc_assessments", f"{quiz}.xml.qti")
        is_twinned = base == "assessment_qti.xml" and twin in roots
        return is_twinned and b"<item " in self._package.read(twin)
