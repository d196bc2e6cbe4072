"""The USMLE coordinates that a concept is tagged with.

The titles follow the content outline issued by the FSMB and NBME from 2024. The codes are ours,
as the owners publish none, and medical knowledge is split into normal and disease processes.
"""

from enum import StrEnum
from typing import Self

from pydantic import model_validator

from journey_contracts.base import Confidence, Model


class Axis(StrEnum):
    SYSTEM = "system"
    DISCIPLINE = "discipline"
    TASK = "task"
    TOPIC = "topic"


# Each system's second-level topics, under shortened titles.
_TOPICS = {
    "HD": {
        "WELL": "Normal age-related findings and care of the well patient",
    },
    "IMM": {
        "DEF": "Immunodeficiency",
        "HIV": "HIV/AIDS",
        "IMM": "Immunologically mediated disorders",
        "ADE": "Adverse drug effects",
    },
    "BLD": {
        "INF": "Infectious and immunologic",
        "NEO": "Neoplasms",
        "ANEM": "Anemia, cytopenias and polycythemia",
        "COAG": "Coagulation disorders",
        "TRAUMA": "Traumatic, mechanical and vascular",
        "ADE": "Adverse drug effects",
    },
    "BEH": {
        "PSYCH": "Psychotic disorders",
        "ANX": "Anxiety disorders",
        "MOOD": "Mood disorders",
        "SOMAT": "Somatic symptom disorders",
        "FACT": "Factitious disorders",
        "EAT": "Eating and impulse-control disorders",
        "CHILD": "Disorders originating in infancy or childhood",
        "PERS": "Personality disorders",
        "SOCIAL": "Psychosocial disorders and behaviors",
        "SEX": "Sexual disorders and gender dysphoria",
        "SUBST": "Substance use disorders",
    },
    "NRV": {
        "INF": "Infectious",
        "IMM": "Immunologic and inflammatory",
        "NEO": "Neoplasms",
        "CVD": "Cerebrovascular disease",
        "CORD": "Spinal cord and root disorders",
        "PERIPH": "Peripheral nerve disorders",
        "PAIN": "Pain syndromes",
        "DEGEN": "Degenerative and amnestic disorders",
        "GLOBAL": "Global cerebral dysfunction",
        "NM": "Neuromuscular disorders",
        "MOVE": "Movement disorders",
        "METAB": "Metabolic disorders",
        "PAROX": "Paroxysmal disorders",
        "SLEEP": "Sleep disorders",
        "TRAUMA": "Trauma and raised intracranial pressure",
        "CONG": "Congenital",
        "ADE": "Adverse drug effects",
        "EYE": "Eye and eyelid",
        "EAR": "Ear",
    },
    "SKN": {
        "INF": "Infections and infestations",
        "IMM": "Immunologic and inflammatory",
        "NEO": "Neoplasms",
        "INTEG": "Integumentary disorders",
        "TRAUMA": "Traumatic and mechanical",
        "CONG": "Congenital",
        "ADE": "Adverse drug effects",
    },
    "MSK": {
        "INF": "Infectious",
        "IMM": "Immunologic",
        "INFLAM": "Inflammatory",
        "NEO": "Neoplasms",
        "DEGEN": "Degenerative and metabolic",
        "TRAUMA": "Traumatic and mechanical",
        "CONG": "Congenital",
        "ADE": "Adverse drug effects",
    },
    "CV": {
        "INF": "Infectious and inflammatory",
        "NEO": "Neoplasms",
        "RHYTHM": "Dysrhythmias",
        "HF": "Heart failure",
        "IHD": "Ischemic heart disease",
        "MYO": "Myocardial disease",
        "PERI": "Pericardial disease",
        "VALVE": "Valvular heart disease",
        "HYPOT": "Hypotension",
        "HTN": "Hypertension",
        "LIPID": "Dyslipidemia",
        "VASC": "Vascular disorders",
        "TRAUMA": "Traumatic and mechanical",
        "CONG": "Congenital",
        "ADE": "Adverse drug effects",
    },
    "RSP": {
        "INF": "Infectious and inflammatory",
        "NEO": "Neoplasms",
        "OBSTR": "Obstructive airway disease",
        "RESTR": "Restrictive and interstitial disease",
        "FAIL": "Respiratory failure and pulmonary vascular disorders",
        "METAB": "Metabolic and structural",
        "PLEURA": "Pleura, mediastinum and chest wall",
        "TRAUMA": "Traumatic and mechanical",
        "CONG": "Congenital",
        "ADE": "Adverse drug effects",
    },
    "GI": {
        "INF": "Infectious",
        "IMM": "Immunologic and inflammatory",
        "NEO": "Neoplasms",
        "SIGNS": "Signs and symptoms",
        "ORAL": "Oral cavity and esophagus",
        "GUT": "Stomach and intestine",
        "RECTUM": "Rectum and anus",
        "LIVER": "Liver and biliary system",
        "PANC": "Pancreas",
        "PERIT": "Peritoneum",
        "TRAUMA": "Traumatic and mechanical",
        "CONG": "Congenital",
        "ADE": "Adverse drug effects",
    },
    "REN": {
        "INF": "Infectious and inflammatory",
        "NEO": "Neoplasms",
        "SIGNS": "Signs and symptoms",
        "METAB": "Metabolic and regulatory",
        "VASC": "Vascular disorders",
        "TRAUMA": "Traumatic and mechanical",
        "CONG": "Congenital",
        "ADE": "Adverse drug effects",
    },
    "PRG": {
        "PRENATAL": "Prenatal care",
        "COMPL": "Obstetric complications",
        "LABOR": "Labor and delivery",
        "PUERP": "Puerperium",
        "NEWBORN": "Newborn",
        "ADE": "Adverse drug effects",
        "SYSTEMIC": "Systemic disorders affecting pregnancy",
    },
    "FRP": {
        "BREAST": "Breast",
        "INF": "Infectious and inflammatory",
        "NEO": "Neoplasms",
        "FERT": "Fertility and contraception",
        "MENOP": "Menopause",
        "MENSTR": "Menstrual and endocrine disorders",
        "TRAUMA": "Traumatic and mechanical",
        "CONG": "Congenital",
        "ADE": "Adverse drug effects",
    },
    "MRP": {
        "INF": "Infectious",
        "IMM": "Immunologic and inflammatory",
        "NEO": "Neoplasms",
        "SEX": "Sexual dysfunction and metabolic disorders",
        "TRAUMA": "Traumatic and mechanical",
        "CONG": "Congenital",
        "ADE": "Adverse drug effects",
    },
    "END": {
        "DM": "Diabetes and endocrine pancreas",
        "THYROID": "Thyroid",
        "PARATHY": "Parathyroid",
        "ADRENAL": "Adrenal",
        "PITUIT": "Pituitary",
        "HYPOTHAL": "Hypothalamic",
        "CONG": "Congenital",
        "ADE": "Adverse drug effects",
    },
    "MUL": {
        "INF": "Infectious, immunologic and inflammatory",
        "PARANEO": "Paraneoplastic syndromes",
        "CANCER": "Inherited cancer syndromes",
        "SIGNS": "Signs and symptoms",
        "NUTR": "Nutrition",
        "TOXIN": "Toxins and environment",
        "FLUID": "Fluid, electrolyte and acid-base",
        "ABUSE": "Abuse",
        "TRAUMA": "Multiple trauma",
        "SHOCK": "Shock",
        "GENE": "Genetic, metabolic and developmental",
        "ADE": "Adverse drug effects",
    },
    "BIO": {
        "EPI": "Epidemiology and population health",
        "DESIGN": "Study design",
        "ASSOC": "Measures of association",
        "DISTR": "Distributions",
        "CORR": "Correlation and regression",
        "TEST": "Testing and screening",
        "INTERP": "Study interpretation",
        "DECIDE": "Clinical decision making",
        "ETHICS": "Research ethics",
    },
    "SOC": {
        "COMM": "Communication and interpersonal skills",
        "ETHICS": "Medical ethics and jurisprudence",
        "SAFETY": "Systems-based practice and patient safety",
        "POLICY": "Health policy and economics",
    },
}

OUTLINE: dict[Axis, dict[str, str]] = {
    Axis.SYSTEM: {
        "HD": "Human Development",
        "IMM": "Immune System",
        "BLD": "Blood & Lymphoreticular System",
        "BEH": "Behavioral Health",
        "NRV": "Nervous System & Special Senses",
        "SKN": "Skin & Subcutaneous Tissue",
        "MSK": "Musculoskeletal System",
        "CV": "Cardiovascular System",
        "RSP": "Respiratory System",
        "GI": "Gastrointestinal System",
        "REN": "Renal & Urinary System",
        "PRG": "Pregnancy, Childbirth, & the Puerperium",
        "FRP": "Female and Transgender Reproductive System & Breast",
        "MRP": "Male and Transgender Reproductive System",
        "END": "Endocrine System",
        "MUL": "Multisystem Processes & Disorders",
        "BIO": "Biostatistics, Epidemiology/Population Health, & Interpretation of the Medical "
        "Literature",
        "SOC": "Social Sciences",
    },
    Axis.DISCIPLINE: {
        "PATH": "Pathology",
        "PHYS": "Physiology",
        "NUTR": "Nutrition",
        "ANAT": "Gross Anatomy & Embryology",
        "MICR": "Microbiology",
        "PHAR": "Pharmacology",
        "BEHS": "Behavioral Sciences",
        "BIOC": "Biochemistry",
        "HIST": "Histology & Cell Biology",
        "IMMU": "Immunology",
        "GENE": "Genetics",
    },
    Axis.TASK: {
        "MK_NORMAL": "Medical Knowledge: normal processes",
        "MK_DISEASE": "Medical Knowledge: mechanisms of disease",
        "DX": "Patient Care: Diagnosis",
        "MGT": "Patient Care: Management",
        "COM": "Communication",
        "PRO": "Professionalism, Including Legal and Ethical Issues",
        "SBP": "Systems-based Practice, Including Patient Safety",
        "PBL": "Practice-based Learning",
    },
    Axis.TOPIC: {
        f"{system}.{code}": title
        for system, titles in _TOPICS.items()
        for code, title in titles.items()
    },
}

LABELS: dict[Axis, str] = {
    Axis.SYSTEM: "USMLE_System",
    Axis.DISCIPLINE: "USMLE_Discipline",
    Axis.TASK: "USMLE_Task",
    Axis.TOPIC: "USMLE_Topic",
}


def system_of(topic: str) -> str:
    """A topic's code begins with its system's: CV.HF is in CV."""
    return topic.partition(".")[0]


class UsmleTag(Model):
    axis: Axis
    code: str
    confidence: Confidence

    @model_validator(mode="after")
    def _is_in_the_outline(self) -> Self:
        if self.code not in OUTLINE[self.axis]:
            raise ValueError(f"{self.code!r} is not a USMLE {self.axis}")
        return self
