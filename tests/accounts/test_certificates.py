"""A service signs its own tokens, with a key that accounts has certified."""

from uuid import uuid4

import pytest
from joserfc.errors import ExpiredTokenError, JoseError
from joserfc.jwk import ECKey, KeySet

from journey_accounts.sign_in.signer import TokenSigner
from journey_contracts.roles import Role
from journey_runtime.auth.certificates import PublicKey, ServiceKey, sign_claims
from journey_runtime.auth.tokens import Caller, read_token

ACCOUNTS = TokenSigner("a seed", 300)
KEYS = KeySet.import_key_set(ACCOUNTS.public_keys())
SCHOOL = uuid4()


def certified(signer):
    key = ServiceKey()
    key.certify(signer.certify("exams", PublicKey(**key.public)))
    return key


def test_one_certificate_gives_a_token_for_any_institution():
    key = certified(ACCOUNTS)
    for school in (SCHOOL, uuid4()):
        caller = read_token(key.token(school), KEYS)
        assert caller == Caller(sub="service:exams", role=Role.SERVICE, institution=school)


def test_a_service_cannot_claim_another_name_or_a_persons_role():
    key = ECKey.generate_key("P-256")
    issued = ACCOUNTS.certify("exams", PublicKey(**key.as_dict(private=False)))
    claims = {"sub": "operator", "role": "admin", "institution": str(SCHOOL)}
    caller = read_token(sign_claims(claims | dict(issued), key, 60), KEYS)
    assert (caller.sub, caller.role) == ("service:exams", Role.SERVICE)


def test_a_certificate_is_of_no_use_without_its_key():
    issued = ACCOUNTS.certify("exams", PublicKey(**ServiceKey().public))
    other = ServiceKey()
    other.certify(issued)
    for token in (other.token(SCHOOL), issued.certificate):
        with pytest.raises(JoseError):
            read_token(token, KEYS)


def test_only_a_current_certificate_from_accounts_counts():
    with pytest.raises(JoseError):
        read_token(certified(TokenSigner("another seed", 300)).token(SCHOOL), KEYS)
    with pytest.raises(ExpiredTokenError):
        read_token(certified(TokenSigner("a seed", -300)).token(SCHOOL), KEYS)


def test_a_persons_token_cannot_stand_in_for_a_certificate():
    token = ACCOUNTS.sign(Caller(sub="someone", role=Role.ADMIN, institution=SCHOOL))
    claims = {"institution": str(SCHOOL), "certificate": token}
    with pytest.raises(JoseError):
        read_token(sign_claims(claims, ECKey.generate_key("P-256"), 60), KEYS)
