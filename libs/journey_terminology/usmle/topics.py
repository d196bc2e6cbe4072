"""The outline's topics are groups of diseases, so a disease's place in MeSH gives its topic."""

from journey_contracts.usmle import OUTLINE, Axis
from journey_terminology.vocabulary_store import Term

# The first that fits, and that the system has, is taken. Causes come before organs, as the
# outline files a tumour of the liver under neoplasms.
_BY_CAUSE = {
    "HIV": ("C01.221.250.875", "C20.673.480"),
    "NEO": ("C04",),
    "INF": ("C01",),
    "CONG": ("C16.131",),
    "ADE": ("C25.100",),
    "TRAUMA": ("C26",),
}
_BY_SYSTEM: dict[str, dict[str, tuple[str, ...]]] = {
    "IMM": {"DEF": ("C20.673",), "IMM": ("C20.111", "C20.543")},
    "BLD": {
        "ANEM": ("C15.378.050", "C15.378.553.546", "C15.378.738"),
        "COAG": ("C15.378.100", "C15.378.140", "C15.378.463", "C15.378.925"),
    },
    "BEH": {
        "PSYCH": ("F03.700",),
        "ANX": ("F03.080", "F03.950"),
        "MOOD": ("F03.600",),
        "FACT": ("F03.875.375",),
        "SOMAT": ("F03.875",),
        "EAT": ("F03.400", "F03.250"),
        "CHILD": ("F03.625",),
        "PERS": ("F03.675",),
        "SEX": ("F03.835", "F03.657"),
        "SUBST": ("F03.900",),
    },
    "NRV": {
        "EYE": ("C11",),
        "EAR": ("C09.218",),
        "IMM": ("C10.114",),
        "CVD": ("C10.228.140.300",),
        "MOVE": ("C10.228.662",),
        "DEGEN": ("C10.574", "C10.228.140.380"),
        "PAROX": ("C10.228.140.490", "C10.228.140.546"),
        "SLEEP": ("C10.886",),
        "CORD": ("C10.228.854",),
        "PERIPH": ("C10.668.829", "C10.292"),
        "NM": ("C10.668",),
        "METAB": ("C10.228.140.163",),
    },
    "SKN": {"IMM": ("C20", "C17.800.174", "C17.800.859", "C17.800.865")},
    "MSK": {
        "IMM": ("C20",),
        "DEGEN": ("C05.116.198", "C05.550.114.606"),
        "INFLAM": ("C05.550.114",),
    },
    "CV": {
        "RHYTHM": ("C14.280.067",),
        "HF": ("C14.280.434",),
        "IHD": ("C14.280.647",),
        "MYO": ("C14.280.238",),
        "PERI": ("C14.280.720", "C14.280.695", "C14.280.155"),
        "VALVE": ("C14.280.484",),
        "HYPOT": ("C14.907.514",),
        "HTN": ("C14.907.489",),
        "VASC": ("C14.907",),
    },
    "RSP": {
        "OBSTR": ("C08.381.495", "C08.127"),
        "RESTR": ("C08.381.483",),
        "PLEURA": ("C08.528",),
        "FAIL": ("C08.618.846", "C08.381.840", "C08.381.746", "C08.381.423", "C08.381.742"),
    },
    "GI": {
        "IMM": ("C06.405.205.731", "C20"),
        "SIGNS": ("C23.888.821",),
        "ORAL": ("C06.405.117",),
        "RECTUM": ("C06.405.469.860",),
        "GUT": ("C06.405",),
        "LIVER": ("C06.552", "C06.130"),
        "PANC": ("C06.689",),
        "PERIT": ("C06.844",),
    },
    "REN": {"SIGNS": ("C23.888.942",), "VASC": ("C14.907",), "METAB": ("C18.452",)},
    "PRG": {
        "LABOR": ("C12.050.703.420",),
        "PUERP": ("C12.050.703.844",),
        "COMPL": ("C12.050.703",),
    },
    "FRP": {"BREAST": ("C17.800.090",), "MENSTR": ("C23.550.568",)},
    "END": {
        "DM": ("C19.246",),
        "THYROID": ("C19.874",),
        "PARATHY": ("C19.642",),
        "ADRENAL": ("C19.053",),
        "PITUIT": ("C19.700",),
    },
}


def topic_of(term: Term, system: str) -> str | None:
    """None for what is normal, which the outline gives no topic, and where MeSH does not tell."""
    for topic, branches in (*_BY_CAUSE.items(), *_BY_SYSTEM.get(system, {}).items()):
        code = f"{system}.{topic}"
        if code in OUTLINE[Axis.TOPIC] and term.is_under(*branches):
            return code
    return None
