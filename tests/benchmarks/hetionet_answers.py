"""Facts of Hetionet v1.0, as Neo4j should give them after a full import."""

import csv

_AT = "MATCH (it:Node {uid: $school + '/ExternalEntity/%s'}) MATCH %s RETURN count(*) AS n"
_ALL = "MATCH (it:Drug {institution: $school}) MATCH %s RETURN %s AS n"
_LISINOPRIL, _ACE, _HYPERTENSION = "Compound::DB00722", "Gene::1636", "Disease::DOID:10763"
_BINDS = "(it)-[:BINDS]->()<-[:ASSOCIATES]-(end%s)"
COUNTS = {
    _AT % ("Disease::DOID:3393", "(it)<-[:TREATS]-()"): 28,
    _AT % ("Disease::DOID:1936", "(it)<-[:TREATS]-()"): 6,
    _AT % (_HYPERTENSION, "(it)<-[:TREATS]-()"): 68,
    _AT % (_HYPERTENSION, "(it)-[:PRESENTS]->()"): 33,
    _AT % (_LISINOPRIL, "(it)-[:TREATS]->()"): 4,
    _AT % (_LISINOPRIL, "(it)-[:BINDS]->()"): 4,
    _AT % (_LISINOPRIL, "(it)-[:BINDS]->(g) WHERE g.name =~ 'ABCB1|ACE2?|SLC15A1'"): 4,
    _AT % (_LISINOPRIL, "(it)-[:HAS_SIDE_EFFECT]->()"): 263,
    _AT % (_LISINOPRIL, "(it)<-[:INCLUDES]-()"): 0,
    _AT % (_ACE, "(it)<-[:BINDS]-()"): 15,
    _AT % (_ACE, "(it)<-[:ASSOCIATES]-()"): 26,
    _AT % (_ACE, "(it)-[:PARTICIPATES]->(:Pathway)"): 4,
    _AT % (_LISINOPRIL, _BINDS % f" {{id: '{_HYPERTENSION}'}}"): 2,
    _AT % ("Compound::DB00331", _BINDS % " {id: 'Disease::DOID:9352'}"): 1,
    _ALL % (_BINDS % "", "count(*)"): 46_816,
    _ALL % (_BINDS % "", "count(DISTINCT [it.id, end.id])"): 27_498,
    _ALL % ("(it)-[:TREATS]->()-[:PRESENTS]->()", "count(*)"): 21_974,
    "MATCH (it:ExternalEntity {institution: $school}) RETURN count(*) AS n": 47_031,
}
_BY_METAEDGE = """
    MATCH (:ExternalEntity {institution: $school})-[edge]->()
    RETURN edge.metaedge AS metaedge, count(*) AS n
"""


def wrong_answers(system, school, folder):
    def rows(query):
        return system.cypher(query, school=str(school))

    wrong = [query for query, count in COUNTS.items() if rows(query) != [{"n": count}]]
    with (folder / "coverage.tsv").open() as file:
        coverage = list(csv.DictReader(file, delimiter="\t"))
    counts = {row["metaedge"]: str(row["n"]) for row in rows(_BY_METAEDGE)}
    return wrong + [it for it in coverage if counts.get(it["abbreviation"]) != it["edges_here"]]
