"""The installer's messages in English."""

MESSAGES = {
    "platform.unsupported": (
        'There is no release for {system} on {machine}. Install it with pip instead, as "Other systems" on '
        "the manual's installer page shows."
    ),
    "platform.no_glibc": (
        "The Linux releases need glibc, and this system has another C library, such as musl. Install it with "
        'pip instead. On Alpine, run "apk add build-base python3-dev re2-dev py3-pybind11-dev" as root, then '
        '"python3 -m venv .venv && .venv/bin/pip install ." in a clone of the repository. Arm needs one more '
        'step: see "Other systems" on the manual\'s installer page.'
    ),
    "tag.invalid": '"{tag}" is not a release tag. Give one such as v0.16.0, or none for the latest.',
    "path.invalid": "{path} is not a usable path. Give a folder, or leave the option out.",
    "source.malformed": (
        "The release address is malformed. Give one such as https://github.com/OWNER/REPO/releases, with "
        "no password or query in it, or a local folder."
    ),
    "source.not_https": (
        "{source} is not HTTPS, which is required except on loopback. Give an https:// address or the path "
        "of a local folder."
    ),
    "source.no_folder": (
        "{source} is not a folder. Give the folder that holds the archive and checksums.txt, or an "
        "https:// releases address."
    ),
    "source.no_release": (
        "No release found at {url}. Check the tag, and that the source address ends in /releases."
    ),
    "source.only_the_original": (
        "The latest release at {source} is {version}, the original Go program, so nothing was installed. To "
        'get this program, run "python3 -m release bootstrap" in a clone of its repository, or give --from a '
        "source that has 0.15.0 or later. To get the original, name its tag: v{version}."
    ),
    "source.no_archive": "The archive {url} does not exist. Choose another release, source or mirror.",
    "source.web_page": (
        "A web page came in place of {name} from {source}, probably a network's sign-in page or a "
        "firewall's. Nothing was installed. Sign in with a browser or use another network, then try again."
    ),
    "network.failed": (
        "Could not download {url} ({reason}). Check the connection and HTTPS_PROXY, then run the command "
        "again: the download resumes. A mirror can be given with install --mirror."
    ),
    "network.refused": (
        "The request for {url} was refused with HTTP {status}. Check the address and the proxy's settings."
    ),
    "network.come_back": (
        "The host of {url} asks to wait {seconds} seconds. Run the command again after that, or use "
        "install --mirror."
    ),
    "network.untrusted": (
        "The certificate for {url} is not trusted ({reason}). Behind a company proxy, add its authority to "
        "the system's trust store or name its PEM file in SSL_CERT_FILE."
    ),
    "network.downgrade": (
        "{url} redirects to {to}, which is not HTTPS, so it was not followed. If that is your network's "
        "sign-in page, sign in with a browser. Otherwise use another source or mirror."
    ),
    "network.redirect_loop": "{url} redirects too many times. Use another source or mirror.",
    "network.bad_authorities": (
        "SSL_CERT_FILE names {path}, which is not a readable PEM file. Correct or unset the variable."
    ),
    "network.bad_proxy": (
        "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not usable. Write it as http://HOST:PORT or "
        "socks5://HOST:PORT."
    ),
    "network.web_page": (
        "The request for {url} was refused with a web page (HTTP {status}), probably a network's sign-in "
        "page or a firewall's. Open the address in a browser to see it, then try again."
    ),
    "checksum.bad_pin": '"{value}" is not a SHA-256 digest. Give its 64 hexadecimal digits.',
    "checksum.no_file": (
        "{source} has no checksums.txt, so nothing can be verified. Get that file from the same release as "
        "the archive."
    ),
    "checksum.too_large": (
        "checksums.txt at {source} is over {limit} MiB, so it is no list of checksums. Check the source."
    ),
    "checksum.not_listed": (
        "checksums.txt at {source} has no line for {name}. The release may lack this platform. Check the "
        "source."
    ),
    "checksum.contradicts": (
        "checksums.txt at {source} gives {name} different digests. Tell the release's publisher."
    ),
    "checksum.pin_differs": (
        "--sha256 is {pin}, but the release lists {listed}. Nothing was installed. Check the tag and the "
        "platform that your digest is for."
    ),
    "checksum.mismatch": (
        "{name} from {origin} has SHA-256 {actual}, not the listed {expected}. It was not unpacked. Try "
        "again; if it differs again, do not use this source or mirror."
    ),
    "signature.bad_signer": '"{value}" is not a signer. Give a GitHub repository as OWNER/REPO.',
    "signature.bad_root": (
        "{path} is not a readable Sigstore trusted root ({reason}). Correct or unset "
        "BETTER_EDIT_TOOLS_TRUST_ROOT."
    ),
    "signature.bad_tuf_url": (
        "BETTER_EDIT_TOOLS_TUF_URL must be an https:// address with no password or query in it. Correct or "
        "unset the variable."
    ),
    "signature.none": "This release has no attestation by {signer}, so only its checksum vouches for it.",
    "signature.missing": (
        "The release at {source} has no {name}, and releases of {signer} must have one. Nothing was "
        "installed. For a folder or a copy, add that file from the release; otherwise tell the publisher. "
        "The original program's releases (0.14.0 and earlier) have none, and install only by their tag."
    ),
    "signature.unknown": (
        "The attestation comes from a log or an authority that is not in Sigstore's present trusted root. "
        "Nothing was installed. The release may be forged: do not use it, and tell its publisher. For a "
        "private Sigstore, name its root in BETTER_EDIT_TOOLS_TRUST_ROOT."
    ),
    "signature.not_refreshed": (
        "The attestation comes from a log or an authority that this program does not know, and Sigstore's "
        "present trusted root could not be fetched ({reason}). Nothing was installed. Try again, or name a "
        "mirror of Sigstore's TUF repository in BETTER_EDIT_TOOLS_TUF_URL. If it still fails, see \"A "
        "program that is too old to check\" on the manual's installer page."
    ),
    "signature.unknown_to_own_root": (
        "The attestation comes from a log or an authority that is not in {path}. Nothing was installed. A "
        "root given in BETTER_EDIT_TOOLS_TRUST_ROOT is never refreshed: renew that file, or unset the "
        "variable to use the public Sigstore."
    ),
    "signature.malformed": (
        "The attestation is damaged, or is in a format that this program does not read. Nothing was "
        'installed. Try again; if it fails again, see "A program that is too old to check" on the manual\'s '
        "installer page."
    ),
    "signature.certificate": (
        "The attestation's certificate was not valid for signing at that time. Nothing was installed. Do "
        "not use this release, and tell its publisher."
    ),
    "signature.log": (
        "The attestation's proof from the public log does not hold. Nothing was installed. Do not use this "
        "release, and tell its publisher."
    ),
    "signature.time": (
        "The attestation does not prove when it was signed. Nothing was installed. Do not use this release, "
        "and tell its publisher."
    ),
    "signature.altered": (
        "The attestation's signature does not match its content. Nothing was installed. Do not use this "
        "release, and tell its publisher."
    ),
    "signature.other_signer": (
        "The attestation is by {identity} (issuer {issuer}), not by the release workflow of {signer} for "
        "{tag}. Nothing was installed. If you know that the project has moved, name its new repository with "
        "install --signer; otherwise do not use this release."
    ),
    "signature.other_source": (
        "The release was built from {built}, which only called the workflow of {signer}. Nothing was "
        "installed. Do not use this release, and tell its publisher."
    ),
    "signature.other_repository": (
        "The attestation is by another repository that is now called {signer}: its id is {found}, not the "
        "recorded {expected}. Nothing was installed. Someone else may have taken the name. Only if you "
        'trust its new owner, run "self uninstall" and install again.'
    ),
    "signature.other_archive": (
        "The attestation is no build provenance for {name} with the listed digest. Nothing was installed. "
        "Do not use this release, and tell its publisher."
    ),
    "archive.too_large": "The archive is over the limit of {limit} MiB. Check the source.",
    "archive.unpacks_too_large": "The archive unpacks to more than {limit} MiB. Check the source.",
    "archive.too_many": "The archive holds more than {limit} members. Check the source.",
    "archive.bad_member": (
        "The archive's member {member} is not a plain file inside the install folder. Do not use this "
        "release."
    ),
    "archive.damaged": (
        "The archive cannot be unpacked ({reason}). Choose another release, and tell its publisher."
    ),
    "archive.no_executable": "The archive has no {name} at its root. Check the source.",
    "probe.cannot_run": (
        "The program cannot be started ({reason}). If the folder's file system forbids running programs, "
        "choose another with --dir; otherwise install another release."
    ),
    "probe.failed": (
        "The program exits with status {status}: {output}. Install another release, or install with pip."
    ),
    "probe.silent": (
        "The program did not finish within {seconds} seconds. Try again, or install another release."
    ),
    "probe.no_version": (
        "The program answers --version with {output}, which is no version. Install another release."
    ),
    "probe.wrong_version": (
        "The program reports version {version}, not {expected}. Check the tag and the source."
    ),
    "probe.no_handshake": (
        "The program fails the MCP handshake; it answered {output}. Run install --force, or self rollback."
    ),
    "folder.in_the_way": (
        "{path} is in the way, and the installer did not put it there. Move it, or choose another folder "
        "with --dir."
    ),
    "folder.unusable": (
        "Cannot use {path} ({reason}). Check its permissions and the free disk space, or choose another "
        "folder with --dir."
    ),
    "folder.busy": (
        "Another installer is still working in {path}. Run the command again when it has finished."
    ),
    "folder.no_install": (
        "No install is recorded in {path}. Run install, which also takes over one made by hand, or name "
        "the folder with --dir."
    ),
    "receipt.newer": (
        "{path} has format {found}, and this installer knows only format {known}. Use the newer program "
        "that is installed there."
    ),
    "install.older": (
        "The latest release there, {latest}, is older than the installed {version}, which was kept. To go "
        "back, give its tag."
    ),
    "install.source_gone": (
        "The folder {source}, which this install came from, is gone, so there is nothing newer to take from "
        "it. To follow the published releases from now on, run: install --from {releases}"
    ),
    "install.no_release_yet": "No release has been published at {source} yet.",
    "install.pinned": "BETTER_EDIT_TOOLS_VERSION pins {tag}. Unset it to get the latest release.",
    "install.pinned_lower": (
        "BETTER_EDIT_TOOLS_VERSION pins {tag}, and an update never goes back. To go back, run install {tag}."
    ),
    "machine.original": (
        "{version} is the original Go program, which has no install or self commands. For its successor, "
        'give a source that has 0.15.0 or later, or run "python3 -m release bootstrap" in a clone.'
    ),
    "machine.shadowed": (
        "The bare name on PATH runs another copy, {other}. Use the full path, or remove that copy and add "
        "{folder} to PATH."
    ),
    "machine.packaged": (
        "Windows put the program into the private storage of the app {app}. Other programs can open the path "
        "that is reported here, but removing that app removes the program, and --link has no effect outside "
        "the app. To avoid that, uninstall, and install again from an ordinary terminal."
    ),
    "machine.umask": "Your umask keeps other users from running the program. If they should, run: {command}",
    "machine.sudo": (
        "These files belong to root, in another user's home folder, so that user cannot update them. "
        "Installing needs no sudo. To hand them over, run: {command}"
    ),
    "machine.roots_home": (
        "Under sudo this went into root's home folder, where your own MCP client may not reach it. Run it "
        "again without sudo."
    ),
    "link.hint": "The program is not on PATH. To put it there, run the same command again with --link.",
    "link.in_the_way": (
        "{path} is in the way of the link, and the installer did not put it there. Nothing was installed. "
        "Move it, or leave --link out."
    ),
    "link.unfit_name": (
        "{path} cannot be an entry in Path, because it holds a semicolon or a variable. Choose another "
        "folder with --dir, or leave --link out."
    ),
    "link.failed": (
        "The program is installed, but could not be put on PATH ({reason}). Add {folder} to PATH yourself."
    ),
    "link.not_on_path": "{folder} is not on PATH yet. Add this line to your shell's profile: {line}",
    "link.new_terminal": "Only terminals and clients that start from now on see the new Path.",
    "rollback.nothing": "No earlier version is kept in {path}. Run install with the tag that you want.",
    "rollback.damaged": (
        "The kept version {version} is damaged: {name} is missing or altered. Run install {version} instead."
    ),
    "check.damaged": (
        "Missing, altered or not executable in {path} ({count} in all): {names}. Run install {version} "
        "with --dir set to that folder to repair it."
    ),
    "check.by_hand": (
        "This program was unpacked by hand, so its files were not compared with a release. Run install to "
        "have them verified and recorded."
    ),
    "config.unknown_client": 'There is no snippet for "{client}". Name one of: {clients}.',
    "config.no_such_root": (
        "{path} is not a folder, so the server will not start. Create it, or give another --root."
    ),
    "config.root_assumed": (
        "{client} does not tell a server which project is open, so the snippet names {path}. For other "
        "folders, give --root."
    ),
    "config.root_needed": (
        "{client} does not tell a server which project is open, and {path} is no project. Run this again "
        "with --root and the project's folder."
    ),
    "config.variable": (
        "{client} may read {variable} in {path} as a variable. Use a folder without it, or a link to this "
        "one."
    ),
    "uninstall.blocked": (
        "Could not remove {path} ({reason}), so the program stays installed. Close the MCP clients that run "
        "it, check the permissions and the free disk space, and uninstall again."
    ),
    "uninstall.leftover": (
        "Some files were in use, and were left in {path}. Delete that folder once no copy of the program is "
        "running."
    ),
    "done.installed": "Installed better-edit-tools {version} ({os}-{arch}).",
    "done.unchanged": "better-edit-tools {version} is already installed.",
    "done.up_to_date": "No update: {version} is installed, and the latest release is {latest}.",
    "done.nothing_newer": "No update: {version} is installed, and there is nothing newer.",
    "done.update_available": "{latest} is available, and {version} is installed. Run self update to get it.",
    "done.rolled_back": "Rolled back to better-edit-tools {version}.",
    "done.checked": (
        "better-edit-tools {version} is sound: it answers --version and MCP, and none of its {files} files "
        "is known to be altered."
    ),
    "done.uninstalled": "Removed {path}. Remove its entry from your MCP client's config yourself.",
    "done.purged": "Removed the edit history in {folder}.",
    "done.linked": "Linked for PATH at {link}",
    "done.config": "Merge this into {file} (no file was changed):",
    "done.config_or_command": "No file was changed. Merge the snippet below into {file}, or run: {command}",
    "done.command_or_config": (
        "No file was changed. The snippet below is for {file}, but it holds your own path, and teams commit "
        "that file. To add the server for all your projects instead, run: {command}"
    ),
    "done.reminder": (
        'For Chinese tool descriptions, add "--lang", "zh" to the MCP server\'s args. Its command is:'
    ),
    "done.warning": "Warning: {warning}",
    "done.attestation": "Verified: built by the release workflow of {signer}.",
    "done.checksum": "Verified by checksum.",
    "help.install": "Download, verify and install a release (default: the latest)",
    "help.update": "Install the latest release if it is newer",
    "help.rollback": "Go back to the version before, offline",
    "help.check": "Verify the installed files, --version and an MCP handshake",
    "help.config": "Print an MCP client's config snippet: {clients}",
    "help.uninstall": "Remove what the installer placed",
    "help.skill": "Print a SKILL.md for agents that have only a shell",
    "flag.from": "Releases URL, or a folder with the archive and checksums.txt",
    "flag.mirror": "Take the archive from here; checksums and attestation still come from the source",
    "flag.sha256": "A digest that the archive must have as well",
    "flag.dir": "The install folder",
    "flag.force": "Place it even if it is there already, or if the latest is older",
    "flag.link": "Put the program on PATH",
    "flag.once": "Use --from this once; updates will come from the release address",
    "flag.purge": "Also remove the edit history",
    "flag.check": "Only say whether there is a newer release",
    "flag.root": "A folder that the server may edit; can be repeated",
    "flag.signer": "Require a build attestation by this GitHub repository, now and in updates",
}
