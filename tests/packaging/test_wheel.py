import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.packaging.project import PACKAGE_FOLDERS
from tools import ROOT


def test_the_wheel_holds_every_file_of_every_package_and_nothing_else(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    in_checkout = {
        str(file.relative_to((ROOT / package).parent))
        for package in PACKAGE_FOLDERS
        for file in (ROOT / package).rglob("*")
        if file.is_file() and "__pycache__" not in file.parts and not file.name.startswith(".")
    }
    assert shipped == in_checkout
    assert {name.rpartition(".")[2] for name in shipped} >= {"py", "sql", "md", "xml", "typed"}
