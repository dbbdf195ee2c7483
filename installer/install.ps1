# Installs better-edit-tools without Python. An installed program does the job, since it can check a
# release's attestation. Otherwise this downloads a release, verifies its checksum, and hands over to the
# installer inside it. Written for Windows PowerShell 5.1 and PowerShell 7.
#
#   install.ps1 [TAG] [-From URL|DIR] [-Mirror URL] [-Sha256 HEX] [-Signer OWNER/REPO] [-Dir DIR]
#               [-Force] [-Link] [-Once] [-Output json] [-Lang zh]
[CmdletBinding()]
param(
    [string]$Tag = $env:BETTER_EDIT_TOOLS_VERSION,
    [string]$From,
    [string]$Mirror,
    [string]$Sha256,
    [string]$Dir,
    [switch]$Force,
    [string]$Output,
    [string]$Lang,
    [string]$Signer,
    [switch]$Link,
    [switch]$Once
)

# A scope of its own, and `throw` rather than `exit`, because `iex` runs this in the user's session.
& {
    $ErrorActionPreference = 'Stop'
    $ProgressPreference = 'SilentlyContinue'
    $program = 'better-edit-tools'
    $defaultSource = 'https://github.com/conglinyizhi/better-edit-tools-mcp/releases'
    $usePip = 'Install with pip instead, as "Other systems" on the installer page of the manual shows.'
    $ofTheOriginal = '^v?0\.(\d\.|1[0-3]\.|14\.0$)'
    $successor = 'For its successor, run "py -m release bootstrap" in a clone, or give a source that has 0.15.0 or later.'
    $signIn = 'Sign in with a browser or use another network, then try again.'

    function Get-Platform {
        if ($env:OS -eq 'Windows_NT') {
            # The process's own variable gives the emulated architecture on Windows on ARM.
            $key = 'HKLM:\SYSTEM\CurrentControlSet\Control\Session Manager\Environment'
            $os, $machine = 'windows', (Get-ItemProperty $key).PROCESSOR_ARCHITECTURE
        } else {
            $os, $machine = (uname -s).ToLower(), (uname -m)
        }
        $arch = @{ amd64 = 'amd64'; x86_64 = 'amd64'; arm64 = 'arm64'; aarch64 = 'arm64' }[$machine]
        if (-not $arch) { throw "unsupported_platform: No release for $machine. $usePip" }
        $os, $arch
    }

    function Assert-RecentSystem {
        if ($os -eq 'windows') { return }
        $name, $oldest = if ($os -eq 'darwin') { 'macOS', '13.0' } else { 'glibc', '2.28' }
        $answer = try { if ($os -eq 'darwin') { sw_vers -productVersion } else { getconf GNU_LIBC_VERSION 2>$null } } catch { '' }
        if ("$answer" -notmatch '\d+\.\d+' -or [version]$Matches[0] -lt [version]$oldest) {
            throw "unsupported_platform: The releases need $name $oldest or newer. $usePip"
        }
    }

    # With .NET, because Windows PowerShell loses its own command for this when PowerShell 7 starts it.
    function Get-Digest($file) {
        $bytes = [Security.Cryptography.SHA256]::Create().ComputeHash([IO.File]::ReadAllBytes($file))
        [BitConverter]::ToString($bytes) -replace '-'
    }

    function Get-FullPath($path) {
        # Windows PowerShell garbles an argument that has a space and ends in a backslash.
        $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($path) -replace '(?<!:)\\$'
    }

    function Get-Address($address) {
        if ($address -match '://') { $address } else { Get-FullPath $address }
    }

    # Windows' own, since Git's tar, often first on PATH, takes C: for a host.
    function Get-Tool($name) {
        if ($os -eq 'windows') { "$env:SystemRoot\System32\$name.exe" } else { $name }
    }

    # As the program chooses it: the variables first, where socks:// means SOCKS 5, then Windows' setting.
    function Get-Proxy([uri]$url) {
        foreach ($name in "$($url.Scheme)_proxy", "$($url.Scheme)_proxy".ToUpper(), 'all_proxy', 'ALL_PROXY') {
            $proxy = [Environment]::GetEnvironmentVariable($name)
            if ($proxy) { return $proxy -replace '^socks://', 'socks5h://' }
        }
        if ($os -eq 'windows') {
            $proxy = [Net.WebRequest]::GetSystemWebProxy().GetProxy($url)
            if ($proxy -and $proxy -ne $url) { $proxy.AbsoluteUri }
        }
    }

    # With curl, because Windows PowerShell's own client knows neither SOCKS nor SSL_CERT_FILE.
    function Save-Url([uri]$url, $name) {
        $protocols = if ($url.Scheme -eq 'https') { '=https' } else { '=http,https' }
        $words = '--fail', '--silent', '--location', '--globoff', '--proto', $protocols, '--continue-at', '-',
            '--connect-timeout', 15, '--speed-limit', 1, '--speed-time', 15, '--max-filesize', 268435456,
            '--dump-header', 'headers', '--write-out', '%{http_code}', '--output', $name
        # Revocation lists are often out of reach behind a proxy, and the program does not ask for them either.
        $words += '--ssl-no-revoke'
        if ($proxy = Get-Proxy $url) { $words += '--proxy', $proxy }
        if ($env:SSL_CERT_FILE) { $words += '--cacert', (Get-FullPath $env:SSL_CERT_FILE) }
        foreach ($pause in 0, 1, 2, 4) {
            Start-Sleep $pause
            Push-Location -LiteralPath $work
            try { $status = & (Get-Tool curl) @words $url.AbsoluteUri } finally { Pop-Location }
            switch -Wildcard ("$LASTEXITCODE/$status") {
                '0/*' { return }
                '1/3*' { throw "network: $url redirects away from HTTPS, perhaps to a network's sign-in page. $signIn" }
                '33/*' { [IO.File]::Delete((Join-Path $work $name)) } # The server cannot resume.
                '60/*' {
                    throw ("network: The certificate for $url is not trusted. Behind a company proxy, add its " +
                        "authority to the system's trust store or name its PEM file in SSL_CERT_FILE.")
                }
                '77/*' { throw 'invalid: SSL_CERT_FILE is not a readable PEM file. Correct or unset the variable.' }
                '*/404' { throw "not_found: $url does not exist. Check the tag and the source." }
                '*/511' { throw "network: A network's sign-in page answered for $url. $signIn" }
            }
        }
        throw ("network: Could not download $url (curl's status $LASTEXITCODE). Check the connection and the proxy " +
            '(HTTPS_PROXY or ALL_PROXY, as http://HOST:PORT or socks5://HOST:PORT), or use -Mirror.')
    }

    function Save-Asset($origin, $name, $codeForWebPage) {
        $file = Join-Path $work $name
        if ($origin -notmatch '://') {
            $local = Join-Path $origin $name
            if (-not [IO.File]::Exists($local)) { throw "not_found: $local does not exist. Check the folder." }
            [IO.File]::Copy($local, $file)
        } elseif ($origin -match '[@?#]') {
            throw 'invalid: A releases address holds no password or query.'
        } elseif ($origin -match '^https://' -or ($origin -match '^http://' -and ([uri]$origin).IsLoopback)) {
            $release = if ($tag) { "download/$tag" } else { 'latest/download' }
            Save-Url "$($origin.TrimEnd('/'))/$release/$name" $name
        } else {
            throw "invalid: $origin is not HTTPS. Give an https:// address or a local folder."
        }
        if ((Get-Content -LiteralPath $file -TotalCount 20) -join '' -match '^\s*<') {
            throw "${codeForWebPage}: A web page came in place of $name, probably a network's sign-in page or a firewall's. $signIn"
        }
    }

    # The installed program's output, or nothing if it is absent or fails.
    function Get-Answer {
        try { $answer = '' | & $installed @args 2>$null } catch { return }
        if (-not $LASTEXITCODE) { "$answer" }
    }

    function Set-ConsoleEncoding($encoding) {
        try { [Console]::OutputEncoding = $encoding } catch { Write-Verbose 'There is no console.' }
    }

    function Invoke-Installer($installer, $tag, $mirror, $digest, $switches) {
        $words = @($(if ($tag) { $tag } else { 'latest' }))
        # Only a source that the user named goes in --from, which may change the signer.
        if ($From) { $words += '--from', $source }
        if ($mirror) { $words += '--mirror', (Get-Address $mirror) }
        if ($digest) { $words += '--sha256', $digest }
        if ($Signer) { $words += '--signer', $Signer }
        $words += '--dir', $folder
        if ($Output) { $words += '--output', $Output }
        if ($Lang) { $words += '--lang', $Lang }
        if ($Force) { $words += '--force' }
        if ($switches) { $words += $switches }
        $usual, $env:BETTER_EDIT_TOOLS_RELEASES = $env:BETTER_EDIT_TOOLS_RELEASES, $source
        # The program writes UTF-8, and PowerShell reads a captured path in the console's code page.
        $codePage = [Console]::OutputEncoding
        Set-ConsoleEncoding ([Text.UTF8Encoding]::new($false))
        try { & $installer install @words } finally {
            $env:BETTER_EDIT_TOOLS_RELEASES = $usual
            Set-ConsoleEncoding $codePage
        }
        if ($LASTEXITCODE) { throw 'The install failed, for the reason given above.' }
    }

    function Assert-NamedIfOriginal($version) {
        if (-not $pinned -and $version -match $ofTheOriginal) {
            $number = $version -replace '^v'
            throw ("not_found: The latest release at $source is $number, the original Go program, so nothing was " +
                "installed. $successor To get the original, name its tag: v$number.")
        }
    }

    # The original program's releases, up to 0.14, are one file with no installer in it.
    function Copy-SingleFile($new) {
        $original = "This release is the original Go program, which has no install or self commands. $successor"
        if ($Signer -and $pinned -notmatch $ofTheOriginal) {
            throw "signature_missing: Nothing in this release can check an attestation. $original"
        }
        $version = & $new --version
        if ($LASTEXITCODE) { throw 'self_check_failed: The program does not run here.' }
        Assert-NamedIfOriginal "$version"
        if ($Link) { throw "invalid: Nothing in this release can make a link. Leave -Link out. $original" }
        [Console]::Error.WriteLine("Warning: $original")
        $null = [IO.Directory]::CreateDirectory($folder)
        [IO.File]::Copy($new, "$installed.new", $true)
        Move-Item -Force -LiteralPath "$installed.new" -Destination $installed
        $installed
    }

    $source = Get-Address ($From, $env:BETTER_EDIT_TOOLS_RELEASES, $defaultSource | Where-Object { $_ } | Select-Object -First 1)
    $pinned = $tag = $Tag -replace '^latest$' -replace '^(?=\d)', 'v'
    if ($tag -notmatch '^([a-z0-9][a-z0-9._+-]*)?$') { throw "invalid: $tag is not a tag such as v0.16.0." }
    $os, $arch = Get-Platform
    if ($pinned -notmatch $ofTheOriginal) { Assert-RecentSystem }
    $switches = @(if ($Link) { '--link' }; if ($Once) { '--once' })
    $executable = if ($os -eq 'windows') { "$program.exe" } else { $program }
    $data = if ($os -eq 'windows') { $env:LOCALAPPDATA } elseif ($env:XDG_DATA_HOME) { $env:XDG_DATA_HOME } else { "$HOME/.local/share" }
    $folder = Get-FullPath $(if ($Dir) { $Dir } else { Join-Path $data "$program/bin" })
    $installed = Join-Path $folder $executable
    if ((Get-Answer install --help) -match '--signer' -and (Get-Answer self check --dir $folder)) {
        if ($switches -and (Get-Answer install --help) -notmatch '--link') {
            # 0.16.0 lacks these options. It installs the release first, which then takes them.
            Invoke-Installer $installed $pinned $Mirror $Sha256 | ForEach-Object { [Console]::Error.WriteLine($_) }
        }
        return Invoke-Installer $installed $pinned $Mirror $Sha256 $switches
    }

    $work = Join-Path ([IO.Path]::GetTempPath()) "$program-$([guid]::NewGuid().ToString('N').Substring(0, 12))"
    $unpacked = [IO.Directory]::CreateDirectory((Join-Path $work 'unpacked')).FullName
    try {
        Save-Asset $source 'checksums.txt' checksum_missing
        # "Latest" redirects to its tag. Keeping to that tag survives a release made meanwhile.
        foreach ($line in Get-Content -LiteralPath (Join-Path $work 'headers') -ErrorAction SilentlyContinue) {
            if (-not $tag -and $line -match '^location: .*/download/([^/]+)/checksums\.txt') { $tag = $Matches[1] }
        }
        Assert-NamedIfOriginal $tag
        $listed = @{}
        foreach ($line in [IO.File]::ReadAllLines((Join-Path $work 'checksums.txt'))) {
            if ($line -match '^([0-9a-f]{64})\s+\*?(\S+)\s*$') { $listed[$Matches[2]] = $Matches[1] }
        }
        $names = "$program-$os-$arch.tar.gz", "$program-$os-$arch.zip"
        $name = $names | Where-Object { $listed[$_] } | Select-Object -First 1
        if (-not $name) { throw "checksum_missing: checksums.txt has no line for $($names[0]). Check the source." }

        Save-Asset $(if ($Mirror) { Get-Address $Mirror } else { $source }) $name checksum_mismatch
        $archive = Join-Path $work $name
        $actual = Get-Digest $archive
        foreach ($expected in $listed[$name], ($Sha256 -replace '^sha256:')) {
            if ($expected -and $actual -ne $expected) {
                throw "checksum_mismatch: $name has SHA-256 $actual, not $expected. It was not unpacked."
            }
        }
        & (Get-Tool tar) -xf $archive -C $unpacked
        $new = Join-Path $unpacked $executable
        if ($LASTEXITCODE -or -not [IO.File]::Exists($new)) { throw "bad_archive: $name holds no $executable." }

        if (-not [IO.Directory]::GetDirectories($unpacked)) { return Copy-SingleFile $new }
        # A tag would let the latest release replace a newer program.
        if ([IO.File]::Exists($installed)) { $tag = $pinned }
        # As the mirror, $work saves a second download, while the real source is recorded for updates.
        Invoke-Installer $new $tag $work $actual $switches
    } finally {
        Remove-Item -Recurse -Force -LiteralPath $work -ErrorAction SilentlyContinue
    }
}
