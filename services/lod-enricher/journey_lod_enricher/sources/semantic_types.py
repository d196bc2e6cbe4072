"""The semantic types of UMLS that say what kind a term is."""

from journey_terminology.kinds import Kind

_TYPES = {
    Kind.DISEASE: "T019 T020 T037 T046 T047 T048 T049 T190 T191",
    Kind.FINDING: "T033 T034 T184",
    Kind.DRUG: "T121 T195 T200",
    Kind.HORMONE: "T125",
    Kind.ENZYME: "T126",
    Kind.RECEPTOR: "T192",
    Kind.PROTEIN: "T116 T129",
    Kind.SUBSTANCE: "T109 T114 T123 T127 T131 T196 T197",
    Kind.GENE: "T028",
    Kind.STRUCTURE: "T017 T018 T022 T023 T029 T030",
    Kind.TISSUE: "T024",
    Kind.FLUID: "T031",
    Kind.CELL: "T025",
    Kind.CELL_PART: "T026",
    Kind.ORGANISM: "T004 T005 T007 T204",
    Kind.PROCESS: "T038 T039 T040 T042 T043 T044 T045",
    Kind.MEASURE: "T201",
    Kind.TEST: "T059 T060",
    Kind.PROCEDURE: "T061",
}
_KINDS = {tui: kind for kind, tuis in _TYPES.items() for tui in tuis.split()}


def kind_of_type(tui: str) -> Kind:
    return _KINDS.get(tui, Kind.OTHER)
