"""Which paths each client's rules cover."""

import json
import os
import time
import unicodedata
from pathlib import Path

import pytest

from betools.errors import PermissionDeniedError
from betools.privacy import claude_settings, symlinks
from betools.privacy.file_system import GuardedFileSystem
from betools.privacy.flags import Flags
from betools.privacy.ignore_files import IGNORE_FILES
from betools.search.walk import Walk
from tests.editor.programs import git
from tests.privacy.serving import advised_glob, put

needs_links = pytest.mark.skipif(os.name == "nt", reason="symlinks need a privilege there")


def guarded(*roots, deny=(), allow=()):
    return GuardedFileSystem([str(each) for each in roots] or ["."], Flags(deny, allow))


def refusal(action, *arguments, **named):
    try:
        action(*arguments, **named)
    except PermissionDeniedError as error:
        return error.message
    return ""


def unreadable(names, fs=None):
    fs = fs or guarded()
    return " ".join(name for name in names.split() if refusal(fs.resolve, name))


def unchangeable(names, fs=None):
    fs = fs or guarded()
    return " ".join(name for name in names.split() if refusal(fs.privacy.check_change, os.path.abspath(name)))


def settings(*rules):
    return json.dumps({"permissions": {"allow": ["Read(open)"], "deny": rules}})


@pytest.mark.parametrize("name", IGNORE_FILES)
def test_an_ignore_file_has_the_syntax_of_gitignore(project, name):
    put(name, "# a\n\ndeals/\n/top\n*.log\n!keep.log\ndocs/*.pdf\n!deals/open\n")
    hidden = "deals/a x/deals/a deals/open top x/a.log docs/a.pdf"
    assert unreadable(f"{hidden} a deals x/top keep.log x/docs/a.pdf") == hidden
    assert f"`*.log` in {name}" in refusal(guarded().resolve, "x/a.log")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rule_file_is_read_as_people_save_it(project, encoding):
    put(".cursorignore", "合同/\r\n\tindented \r\nlast".encode(encoding))
    put(
        ".claude/settings.json", '{"permissions": {"deny": [\r\n"Read(a\\u0062)", // x\n],}}'.encode(encoding)
    )
    assert unreadable("合同/a indented last ab other") == "合同/a indented last ab"


@pytest.mark.parametrize(
    "text",
    [
        '{"permissions": {"deny": [ // see [1], and Ann\'s 5" note\n "Read(s/**)"]}}',
        '{"permissions": {"deny": /* [] */ [ /* 5" ]\n */ "Read(s/**)", // "Read(open)"\n]}}',
        '{"$schema": "https://x/*", "permissions": {"deny": ["Bash(a ])", "Read(s/**)", "Bash(*/)"]}}',
        "{permissions: {deny: ['Read(s/**)'], allow: ['Read(open)']}}",
        '{"permissions": {"deny": ["Bash(a,\n "Read(s/**)"\n "allow": ["Read(open)"]',
        r'{"permissions": {"deny": ["Read(.\\s\\**)"]}}',
        r'{"permissions": {"deny": ["Read(.\s\*.txt)"]}}',
    ],
)
def test_no_slip_in_the_settings_lifts_a_rule(project, text):
    put(".claude/settings.json", text)
    assert unreadable("s/a.txt open") == "s/a.txt"


def test_case_and_the_spelling_of_accents_make_no_difference(project):
    put(".aiignore", "Caf\u00e9/\n" + unicodedata.normalize("NFD", "r\u00e9sum\u00e9"))
    names = "CAF\u00c9/a cafe\u0301/a r\u00e9sum\u00e9"
    assert unreadable(names) == names
    assert unchangeable(".GIT/config .AIIgnore") == ".GIT/config .AIIgnore"


def test_rule_files_count_above_and_below_the_root_and_none_lifts_another(project):
    put("../.aiignore", "*.sql")
    put(".cursorignore", "!*.sql\nplan")
    put("sub/.cursorignore", "!plan\n/own")
    assert unreadable("a.sql sub/plan sub/own own sub/x/own") == "a.sql sub/plan sub/own"


def test_an_empty_aiexclude_hides_its_folder(project):
    put("sub/.aiexclude"), put(".aiignore")
    assert unreadable("sub/a sub/b/c a") == "sub/a sub/b/c"


def test_clineignore_includes_files_which_then_cannot_change(project):
    put(".clineignore", "!include lists/a\r\n!include later\r\n"), put("lists/a", "plan\n")
    assert unreadable("plan lists/a") == "plan"
    assert unchangeable("lists/a later lists/b") == "lists/a later"


def test_a_folder_with_wildcards_in_its_name_has_working_rules(project):
    put("[a] {b,c}/.aiignore", "/plan")
    assert refusal(guarded().resolve, "[a] {b,c}/plan")


@pytest.mark.parametrize(
    ("rule", "hidden", "open_"),
    [
        (".env", ".env a/.env", ".envrc"),
        ("./.env.*", ".env.a", ".env"),
        ("./secrets/**", "secrets/a vendor/secrets/a/b", "secrets"),
        ("/secrets/**", "secrets/a", "vendor/secrets/a"),
        ("src/gen/**", "src/gen/a", "vendor/src/gen/a"),
        ("**/*.pem", "a.pem a/b.pem", "pem"),
        ("//**/*.pem", "a.pem", "pem"),
        ("../project/a", "a", "b/a"),
        ("app/[id]/*", "app/[id]/a", "app/a"),
        (r"a\(1\)", "a(1)", "a"),
    ],
)
@pytest.mark.parametrize("file", ["settings.json", "settings.local.json"])
def test_claude_codes_patterns(project, file, rule, hidden, open_):
    put(f".claude/{file}", settings(f"Read({rule})"))
    assert unreadable(f"{hidden} {open_} open") == hidden


@pytest.mark.skipif(os.name == "nt", reason="a drive is spelled otherwise")
def test_claude_codes_absolute_patterns_reach_other_roots(project, home):
    put(".claude/settings.json", settings("Read(~/notes/*.md)", f"Read(/{project}/a)", f"Read({project}/b)"))
    fs = guarded(project, home)
    assert unreadable("~/notes/a.md ~/a.md notes/a.md a b", fs) == "~/notes/a.md a"


def test_the_users_settings_count_a_slash_from_their_own_folder(project, home, monkeypatch):
    put(home / ".claude/settings.json", settings("Read(/keys/**)", "Read(./plan)"))
    fs = guarded(project, home)
    assert unreadable("~/.claude/keys/a ~/keys/a keys/a plan", fs) == "~/.claude/keys/a plan"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(project / "config"))
    assert unchangeable("config/settings.json config/a") == "config/settings.json"
    put("config/settings.json", settings("Read(moved)"))
    assert unreadable("moved") == "moved"


def test_managed_settings_count(project, home, monkeypatch):
    monkeypatch.setattr(claude_settings, "MANAGED_FOLDER", str(home))
    put(home / "managed-settings.json", settings("Read(a)"))
    put(home / "managed-settings.d/10.json", settings("Read(/b)"))
    put(home / "managed-settings.d/old.txt", settings("Read(c)"))
    assert unreadable("a b c") == "a b"


def test_only_path_rules_for_read_and_edit_count(project):
    rules = ["Read", "Edit", "Bash(a)", "Edit(b)", "Read(*.env)", "Read(!ok.env)", "Read(/c)", "Read(!c)", 7]
    put(".claude/settings.json", settings(*rules))
    assert unreadable("a b x.env ok.env c") == "x.env c"
    assert unchangeable("a b x.env ok.env") == "b x.env"


def test_a_worktree_has_the_main_checkouts_local_rules_and_is_not_hidden_by_it(project):
    git("init"), git("commit", "--allow-empty", "-m", "Start")
    git("worktree", "add", "--detach", ".claude/worktrees/w")
    put(".cursorignore", ".claude/\ndeals/"), put(".claude/settings.local.json", settings("Read(/plan)"))
    tree = project / ".claude/worktrees/w"
    fs = GuardedFileSystem([str(project), str(tree)], Flags(), folder=str(tree))
    assert unreadable("a plan ../../../deals/a", fs) == "plan ../../../deals/a"
    assert ".git" in fs.list_folder(str(tree))


def test_version_control_and_rule_files_are_read_but_not_changed(project):
    kept = ".git .git/hooks/x a/.hg/hgrc .svn/x .jj/x a/.rooignore .claude/settings.local.json a/.claude"
    assert unchangeable(f"{kept} .gitignore .github/a a.git/b .claude/commands/a.md") == kept
    assert unreadable(kept) == ""


def test_a_git_folder_under_another_name_is_not_changed(project):
    git("init", "--separate-git-dir", "store")
    assert unchangeable("store/hooks/x stored") == "store/hooks/x"


@pytest.mark.parametrize(
    ("glob", "hidden", "open_"),
    [
        ("*.{sql,db}", "a.sql x/a.db", "sql"),
        ("deals", "deals x/deals/a", "deals.md"),
        ("deals/**", "deals/a/b", "x/deals/a"),
        ("./a", "a", "x/a"),
        ("/a", "a", "x/a"),
        ("{project}/a/*.md", "a/b.md", "a/b/c.md"),
        ("app/[id]", "app/[id]/a", "app/a"),
    ],
)
def test_the_flags_globs(project, glob, hidden, open_):
    glob = glob.replace("{project}", str(project))
    assert unreadable(f"{hidden} {open_}", guarded(deny=[glob])) == hidden
    assert unreadable(f"{hidden} {open_}", guarded(deny=["*"], allow=[glob])) == open_


def test_a_hidden_folder_opens_only_on_the_way_to_what_is_allowed(project):
    put(".aiignore", "deals/\nother/"), put("deals/a/open"), put("deals/b/shut"), put("other/a")
    fs = guarded(allow=["deals/a/open"])
    listed = [
        name
        for name in ("deals", "deals/a", "deals/b", "other")
        if not refusal(fs.list_folder, fs.resolve(name))
    ]
    assert listed == ["deals", "deals/a"]
    assert unreadable("deals/a/open deals/a/shut", fs) == "deals/a/shut"


@pytest.mark.parametrize("name", ["plan", "a b/it's", "[id]/{a,b}", "-x/y", "~/a", "!a", "#a", "合同/甲"])
def test_the_advice_opens_that_file_and_no_other(project, name):
    put(".aiignore", "*"), put(name)
    fs = guarded(allow=[advised_glob(refusal(guarded().resolve, f"./{name}"))])
    assert fs.read(fs.resolve(f"./{name}")) == b""
    assert refusal(fs.resolve, f"x/{name}")


@needs_links
def test_a_symlink_is_private_from_both_ends(project):
    put(".aiignore", "deals/\nconf/token\n*.key\n"), put("store/plan"), put("real/token"), put("blob")
    for link, target in {"deals": "store", "conf": "real", "a.key": "blob", "alias": "deals/plan"}.items():
        os.symlink(target, link)
    hidden = "deals/plan store/plan alias real/token a.key"
    assert unreadable(f"{hidden} real/other conf/other") == hidden
    assert unchangeable("conf alias") == "conf"
    assert unreadable("deals/plan store/plan", guarded(allow=["deals/**"])) == ""
    for name in hidden.split():
        assert guarded(allow=[advised_glob(refusal(guarded().resolve, name))]).resolve(name)


@needs_links
@pytest.mark.parametrize("source", ["file", "settings", "flag"])
def test_a_link_that_a_wildcard_matches_hides_its_target(project, source, monkeypatch):
    rules = ["*.key", ".env", "vault*", "vendor/*"]
    put(".aiignore", "\n".join(rules) if source == "file" else "")
    put(".claude/settings.json", settings(*(f"Read({rule})" for rule in rules if source == "settings")))
    put("blob"), put("conf/prod"), put("store/plan"), put("lib/a.js"), put("apps/web/x"), put("vendor/x")
    links = {"a.key": "blob", "vault1": "store", "vendor/lib": "../lib", "b.txt": "apps/web/x"}
    for link, target in links.items():
        os.symlink(target, link)
    # Every folder's time counts as settled, so that only a change of it can show the next link.
    monkeypatch.setattr(symlinks, "_CLOCK_STEP_NS", -1)
    fs = guarded(deny=rules if source == "flag" else ())
    names = "blob store/plan conf/prod lib/a.js apps/web/x"
    assert unreadable(names, fs) == "blob store/plan"
    assert "*.key" in refusal(fs.resolve, "blob")
    os.symlink("../../conf/prod", "apps/web/.env"), os.unlink("a.key")
    for folder in (".", "apps/web"):
        os.utime(folder, (time.time() + 5,) * 2)
    fs.privacy.start_call()
    assert unreadable(names, fs) == "store/plan conf/prod"


@needs_links
def test_links_in_a_hidden_folder_or_back_to_the_project_hide_no_source(project):
    put(".cursorignore", "node_modules/\nself"), put("lib/a.js"), put("node_modules/x")
    (
        os.symlink("../lib", "node_modules/lib"),
        os.symlink(".", "self"),
        os.link("lib/a.js", "node_modules/a.js"),
    )
    assert unreadable("lib/a.js node_modules/lib/a.js") == "node_modules/lib/a.js"


@needs_links
def test_a_rule_file_cannot_be_changed_by_another_name(project):
    put("shared", "plan"), os.symlink("shared", ".aiignore")
    put(".rooignore"), os.link(".rooignore", "twin")
    assert unchangeable("shared twin other") == "shared twin"


def test_a_hard_link_is_as_private_as_its_other_name(project):
    put("sub/.aiignore", "plan"), put("sub/plan"), put("a"), put(".git/hooks/x")
    os.link("sub/plan", "twin"), os.link("a", "b"), os.link(".git/hooks/x", "hook")
    assert unreadable("twin a b hook") == "twin"
    assert unchangeable("twin a b hook") == "twin hook"
    assert refusal(guarded().read, str(project / "twin"))
    assert guarded(allow=[advised_glob(refusal(guarded().resolve, "twin"))]).resolve("twin")


@pytest.mark.parametrize(
    ("held", "may_copy"), [("d/e/a.sql", False), ("d/e/.rooignore", True), ("d/.git/HEAD", True)]
)
def test_a_folder_is_as_private_as_what_it_holds(project, held, may_copy):
    put(".aiignore", "*.sql"), put(held), put("open/a")
    check, folder = guarded().privacy.check_folder, str(project / "d")
    assert bool(refusal(check, folder, changes=False)) != may_copy
    assert not refusal(check, str(project / "open"), changes=True)
    allowed = guarded(allow=[advised_glob(refusal(check, folder, changes=True))])
    assert not refusal(allowed.privacy.check_folder, folder, changes=True)


def test_a_listing_changes_no_verdict(project):
    put(".aiignore", "*\n!*/\n!*.py\nbuild/\n/a/x.py"), put("a/.rooignore", "Y.py")
    names = [f"{folder}/{name}" for folder in ("a", "a/b", "build") for name in ("x.py", "y.py", "z", "é.py")]
    paths = [str(put(name).resolve()) for name in names]
    cold, listed = guarded(), guarded()
    for folder in ("a", "a/b"):
        listed.list_folder(str(Path(folder).resolve()))
    shown = [name for name, path in zip(names, paths, strict=True) if not listed.privacy.hides(path)]
    assert shown == ["a/é.py", "a/b/x.py", "a/b/é.py"]
    assert list(map(cold.privacy.hides, paths)) == list(map(listed.privacy.hides, paths))


def test_a_walk_hides_what_a_question_about_each_path_does(project):
    put(".aiignore", "x.py\nbuild/"), put("a/b/c/.rooignore", "y.py"), put("a/b/c/d/e/.note")
    folders = ("a", "a/b", "a/b/build", "a/b/build/c", "a/b/c", "a/b/c/d", "a/b/c/d/e")
    paths = [str(put(f"{folder}/{name}.py").resolve()) for folder in folders for name in "xyz"]
    cold, fs, top = guarded(), guarded(), str(project.resolve())
    walk = Walk(fs, top, top, hides=fs.privacy.hides, may_hide=fs.privacy.may_hide)
    walked = [path for path, _ in walk.entries() if path.endswith(".py")]
    assert walked == sorted(path for path in paths if not cold.privacy.hides(path))
    assert len(walked) == 7
