"""What a service's routes are written with."""

from journey_runtime.http.confirmation import Confirmed as Confirmed
from journey_runtime.http.confirmation import confirm_first as confirm_first
from journey_runtime.http.confirmation import require_confirmed as require_confirmed
from journey_runtime.http.context import Context as Context
from journey_runtime.http.context import IdempotentContext as IdempotentContext
from journey_runtime.http.context import RequestContext as RequestContext
from journey_runtime.http.etags import UNSET as UNSET
from journey_runtime.http.etags import ConditionalContext as ConditionalContext
from journey_runtime.http.etags import ConditionalRequestContext as ConditionalRequestContext
from journey_runtime.http.etags import etag_of as etag_of
from journey_runtime.http.paging import Page as Page
from journey_runtime.http.paging import Paging as Paging
from journey_runtime.http.paging import Window as Window
from journey_runtime.http.routes import Routes as Routes
from journey_runtime.http.routes import file_reply as file_reply
from journey_runtime.http.rules import ADMIN as ADMIN
from journey_runtime.http.rules import ANY_ADMIN as ANY_ADMIN
from journey_runtime.http.rules import ANY_PERSON as ANY_PERSON
from journey_runtime.http.rules import ANYONE as ANYONE
from journey_runtime.http.rules import MEMBER as MEMBER
from journey_runtime.http.rules import MENTOR as MENTOR
from journey_runtime.http.rules import STAFF as STAFF
from journey_runtime.http.rules import STUDENT as STUDENT
from journey_runtime.http.rules import SUPER_ADMIN as SUPER_ADMIN
from journey_runtime.http.rules import Rule as Rule
