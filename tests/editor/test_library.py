from pathlib import Path

import pytest

import betools

PUBLIC = """AmbiguousError BalanceResult BatchResult BinaryFileError CheckpointInfo ChipInfo ChipsResult
    ConflictError DeleteResult Edit EditError EditResult EncodingError FailedRead Failure FileContent
    FileEdit FileSystem FindResult FoundFile FoundLine FuncRangeResult InsertResult InvalidError LeftLine
    Matched MemoryFileSystem MismatchError MoreFile NotFoundError OutOfRangeError OutlineResult OutlinedFile
    OutsideRootError PermissionDeniedError Problem QuoteWarning ReadResult RealFileSystem RefactorResult
    ReplaceAllResult ReplaceResult RootedFileSystem Snapshot StaleError StorageError SuspectError Symbol
    TagRangeResult Target TooLargeError TrxResult Unbalanced WriteResult WrittenFile __version__ balance
    batch delete edit find func_range insert insert_chip list_chips outline patch read refactor replace
    replace_all show tag_range trx write"""
CODES = """invalid not_found out_of_range mismatch ambiguous stale suspect conflict outside_root binary
    encoding too_large permission io"""


def test_the_public_names_are_these():
    assert sorted(betools.__all__) == dir(betools) == PUBLIC.split()
    assert betools.show is betools.read
    assert (Path(betools.__file__).parent / "py.typed").exists()
    assert not hasattr(betools, "Session")


def test_each_code_has_its_own_error():
    assert [error.code for error in betools.EditError.__subclasses__()] == CODES.split()


def test_an_argument_given_twice_is_a_type_error(fs):
    with pytest.raises(TypeError):
        betools.write("f", "x", file="g", fs=fs)


def test_content_must_be_text(fs):
    with pytest.raises(betools.InvalidError):
        betools.write("f", b"x", fs=fs)
