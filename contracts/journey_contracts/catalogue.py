"""Every event of the system."""

from journey_contracts.assessments import AssessmentsChanged
from journey_contracts.attempts import (
    AttemptsRecorded,
    ExamChanged,
    ExamTermChanged,
    StudentRecordsChanged,
)
from journey_contracts.base import Event
from journey_contracts.common_events import (
    ActionAudited,
    CostIncurred,
    NotificationRequested,
    ProgressReported,
)
from journey_contracts.concepts import (
    ChunkLinked,
    ConceptChanged,
    ConceptTeachingChanged,
    PrerequisitesChanged,
)
from journey_contracts.courses import CourseChanged, EditionsChanged, ObjectivesChanged
from journey_contracts.documents import DocumentChunked
from journey_contracts.external import DocumentSubmitted, OutsideEventAnswered
from journey_contracts.graph import (
    BulkPatchIssued,
    EmptyingRequested,
    GraphEmptied,
    PatchesApplied,
    PatchIssued,
    PatchRefused,
    SyncCheckAnswered,
    SyncCheckRequested,
)
from journey_contracts.institutions import (
    AuditNamesFound,
    AuditNamesRequested,
    BudgetChanged,
    InstitutionChanged,
)
from journey_contracts.items import ItemChanged, ItemDrafted
from journey_contracts.outlines import CourseConceptChanged, OutlineChanged
from journey_contracts.released_passages import PassagesReleased
from journey_contracts.reviews import DecisionAnswered, MergeTaskChanged, TaskDecided, TaskStated
from journey_contracts.standard_terms import ConceptGrounded, ConceptRelated
from journey_contracts.students import CourseMembershipChanged, StudentChanged
from journey_contracts.syllabi import SyllabusRead
from journey_contracts.term_records import TermRecorded

EVENTS: tuple[type[Event], ...] = (
    DocumentSubmitted,
    OutsideEventAnswered,
    DocumentChunked,
    PassagesReleased,
    ConceptChanged,
    ConceptTeachingChanged,
    PrerequisitesChanged,
    ChunkLinked,
    ConceptGrounded,
    ConceptRelated,
    SyllabusRead,
    CourseChanged,
    ObjectivesChanged,
    OutlineChanged,
    CourseConceptChanged,
    TermRecorded,
    EditionsChanged,
    TaskStated,
    TaskDecided,
    DecisionAnswered,
    MergeTaskChanged,
    ItemDrafted,
    ItemChanged,
    AuditNamesRequested,
    AuditNamesFound,
    InstitutionChanged,
    BudgetChanged,
    CourseMembershipChanged,
    StudentChanged,
    AttemptsRecorded,
    ExamChanged,
    ExamTermChanged,
    StudentRecordsChanged,
    AssessmentsChanged,
    PatchIssued,
    BulkPatchIssued,
    PatchesApplied,
    PatchRefused,
    SyncCheckRequested,
    SyncCheckAnswered,
    EmptyingRequested,
    GraphEmptied,
    ProgressReported,
    CostIncurred,
    ActionAudited,
    NotificationRequested,
)
