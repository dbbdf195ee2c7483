"""The installer's messages in Simplified Chinese."""

MESSAGES = {
    "platform.unsupported": (
        "没有适用于 {system}（{machine}）的发布包。请参照手册安装器页面的“其他系统”，改用 pip 安装。"
    ),
    "platform.no_glibc": (
        "Linux 发布包依赖 glibc，而本系统使用的是其他 C 库（如 musl），请改用 pip 安装。在 Alpine 上，先以 "
        'root 运行 "apk add build-base python3-dev re2-dev py3-pybind11-dev"，再在克隆的仓库中运行 "python3 '
        '-m venv .venv && .venv/bin/pip install ."。Arm 上还需多做一步，见手册安装器页面的“其他系统”。'
    ),
    "tag.invalid": "“{tag}”不是有效的发布标签。请写成 v0.16.0 这样的形式；不写则安装最新版。",
    "path.invalid": "{path} 不是有效的路径。请指定一个目录，或去掉该选项。",
    "source.malformed": (
        "发布地址格式有误。请使用 https://github.com/OWNER/REPO/releases 这样的地址（不含密码和查询参数），"
        "或本地目录。"
    ),
    "source.not_https": (
        "{source} 不是 HTTPS 地址；除本机回环地址外必须使用 HTTPS。请改用 https:// 地址或本地目录的路径。"
    ),
    "source.no_folder": "{source} 不是目录。请指定存放压缩包和 checksums.txt 的目录，或 https:// 发布地址。",
    "source.no_release": "在 {url} 没有找到发布版本。请检查标签是否正确、来源地址是否以 /releases 结尾。",
    "source.only_the_original": (
        "{source} 的最新版本是 {version}，即原版 Go 程序，因此未做任何安装。如需本程序，请在克隆的仓库中运行 "
        '"python3 -m release bootstrap"，或用 --from 指定含有 0.15.0 或更高版本的来源。如需原版，'
        "请指定其标签：v{version}。"
    ),
    "source.no_archive": "压缩包 {url} 不存在。请换一个版本、来源或镜像。",
    "source.web_page": (
        "从 {source} 获取 {name} 时收到的是网页，很可能是网络的登录页或防火墙的拦截页，未做任何安装。"
        "请用浏览器完成登录或更换网络后重试。"
    ),
    "network.failed": (
        "无法下载 {url}（{reason}）。请检查网络和 HTTPS_PROXY 后重新运行，下载会从断点继续；"
        "也可以用 install --mirror 指定镜像。"
    ),
    "network.refused": "对 {url} 的请求被拒绝（HTTP {status}）。请检查地址和代理设置。",
    "network.come_back": "{url} 所在的服务器要求等待 {seconds} 秒。请稍后重新运行，或使用 install --mirror。",
    "network.untrusted": (
        "{url} 的证书不受信任（{reason}）。如果使用公司代理，请把它的根证书加入系统信任库，"
        "或用 SSL_CERT_FILE 指向其 PEM 文件。"
    ),
    "network.downgrade": (
        "{url} 被重定向到非 HTTPS 地址 {to}，已拒绝跟随。如果那是网络的登录页，请用浏览器完成登录；"
        "否则请换一个来源或镜像。"
    ),
    "network.redirect_loop": "{url} 的重定向次数过多。请换一个来源或镜像。",
    "network.bad_authorities": "SSL_CERT_FILE 指向的 {path} 不是可读的 PEM 文件。请更正或取消该变量。",
    "network.bad_proxy": (
        "HTTPS_PROXY、HTTP_PROXY 或 ALL_PROXY 中的代理地址无法使用。"
        "请写成 http://HOST:PORT 或 socks5://HOST:PORT。"
    ),
    "network.web_page": (
        "对 {url} 的请求被拒绝，返回的是网页（HTTP {status}），很可能是网络的登录页或防火墙的拦截页。"
        "请在浏览器中打开该地址查看，然后重试。"
    ),
    "checksum.bad_pin": "“{value}”不是 SHA-256 值。请提供 64 位十六进制数字。",
    "checksum.no_file": "{source} 中没有 checksums.txt，无法校验。请从压缩包所属的发布版本获取该文件。",
    "checksum.too_large": "{source} 的 checksums.txt 超过 {limit} MiB，不像是校验和列表。请检查来源。",
    "checksum.not_listed": (
        "{source} 的 checksums.txt 中没有 {name} 这一行，可能该版本不含本平台。请检查来源。"
    ),
    "checksum.contradicts": "{source} 的 checksums.txt 为 {name} 列出了不同的校验和。请告知发布者。",
    "checksum.pin_differs": (
        "--sha256 为 {pin}，但该版本列出的是 {listed}，未做任何安装。请确认你的校验和对应的标签和平台。"
    ),
    "checksum.mismatch": (
        "来自 {origin} 的 {name} 的 SHA-256 为 {actual}，与列出的 {expected} 不符，因此没有解压。请重试；"
        "若仍不符，请勿使用该来源或镜像。"
    ),
    "signature.bad_signer": "“{value}”不是有效的签名者。请按 OWNER/REPO 的形式指定 GitHub 仓库。",
    "signature.bad_root": (
        "{path} 不是可读的 Sigstore 信任根（{reason}）。请更正或取消 BETTER_EDIT_TOOLS_TRUST_ROOT。"
    ),
    "signature.bad_tuf_url": (
        "BETTER_EDIT_TOOLS_TUF_URL 必须是不含密码和查询参数的 https:// 地址。请更正或取消该变量。"
    ),
    "signature.none": "该版本没有 {signer} 的构建证明，只有校验和为它担保。",
    "signature.missing": (
        "{source} 的该版本没有 {name}，而 {signer} 的发布版本必须带有该文件，未做任何安装。"
        "如果来源是目录或副本，请从发布版本中补上该文件；否则请告知发布者。原版程序的版本（0.14.0 "
        "及更早）没有该文件，只能通过指定标签安装。"
    ),
    "signature.unknown": (
        "构建证明所用的日志或证书机构不在 Sigstore 当前的信任根中，未做任何安装。该版本可能是伪造的，"
        "请勿使用，并告知发布者。如果使用私有 Sigstore，请用 BETTER_EDIT_TOOLS_TRUST_ROOT 指定其信任根。"
    ),
    "signature.not_refreshed": (
        "构建证明所用的日志或证书机构本程序不认识，也未能获取 Sigstore 当前的信任根（{reason}），"
        "未做任何安装。请重试，或用 BETTER_EDIT_TOOLS_TUF_URL 指定 Sigstore 的 TUF 仓库的镜像。若仍失败，"
        "请参阅手册安装器页面的“程序太旧，无法校验”。"
    ),
    "signature.unknown_to_own_root": (
        "构建证明所用的日志或证书机构不在 {path} 中，未做任何安装。BETTER_EDIT_TOOLS_TRUST_ROOT "
        "指定的信任根不会自动更新：请更新该文件，或取消该变量以使用公共 Sigstore。"
    ),
    "signature.malformed": (
        "构建证明已损坏，或其格式本程序无法读取，未做任何安装。请重试；若仍失败，"
        "请参阅手册安装器页面的“程序太旧，无法校验”。"
    ),
    "signature.certificate": "构建证明的证书在签名时无效，未做任何安装。请勿使用该版本，并告知发布者。",
    "signature.log": "构建证明中来自公开日志的证据不成立，未做任何安装。请勿使用该版本，并告知发布者。",
    "signature.time": "构建证明无法证实签名时间，未做任何安装。请勿使用该版本，并告知发布者。",
    "signature.altered": "构建证明的签名与其内容不符，未做任何安装。请勿使用该版本，并告知发布者。",
    "signature.other_signer": (
        "构建证明的签名者是 {identity}（签发方 {issuer}），而不是 {signer} 针对 {tag} 的发布工作流，"
        "未做任何安装。如果你确知项目已迁移，请用 install --signer 指定新仓库；否则请勿使用该版本。"
    ),
    "signature.other_source": (
        "该版本构建自 {built}，那个仓库只是调用了 {signer} 的工作流，未做任何安装。请勿使用该版本，"
        "并告知发布者。"
    ),
    "signature.other_repository": (
        "构建证明来自另一个现在名为 {signer} 的仓库：其 id 为 {found}，而记录的是 {expected}，未做任何安装。"
        '该名称可能已被他人占用。只有在你信任新的所有者时，才运行 "self uninstall" 后重新安装。'
    ),
    "signature.other_archive": (
        "构建证明并非针对具有所列校验和的 {name}，未做任何安装。请勿使用该版本，并告知发布者。"
    ),
    "archive.too_large": "压缩包超过 {limit} MiB 的上限。请检查来源。",
    "archive.unpacks_too_large": "压缩包解压后超过 {limit} MiB。请检查来源。",
    "archive.too_many": "压缩包的成员超过 {limit} 个。请检查来源。",
    "archive.bad_member": "压缩包成员 {member} 不是位于安装目录内的普通文件。请勿使用该版本。",
    "archive.damaged": "压缩包无法解压（{reason}）。请换一个版本，并告知发布者。",
    "archive.no_executable": "压缩包的根目录下没有 {name}。请检查来源。",
    "probe.cannot_run": (
        "程序无法启动（{reason}）。如果该目录所在的文件系统禁止运行程序，请用 --dir 另选目录；"
        "否则请安装其他版本。"
    ),
    "probe.failed": "程序以状态 {status} 退出：{output}。请安装其他版本，或改用 pip 安装。",
    "probe.silent": "程序在 {seconds} 秒内没有结束。请重试，或安装其他版本。",
    "probe.no_version": "程序对 --version 的输出是 {output}，不是版本号。请安装其他版本。",
    "probe.wrong_version": "程序报告的版本是 {version}，而不是 {expected}。请检查标签和来源。",
    "probe.no_handshake": (
        "程序未通过 MCP 握手，它的回复是 {output}。请运行 install --force 或 self rollback。"
    ),
    "folder.in_the_way": "{path} 占用了所需的位置，且不是安装器放置的。请将其移走，或用 --dir 另选目录。",
    "folder.unusable": "无法使用 {path}（{reason}）。请检查权限和磁盘剩余空间，或用 --dir 另选目录。",
    "folder.busy": "另一个安装进程仍在使用 {path}。请等它结束后重新运行。",
    "folder.no_install": (
        "{path} 中没有安装记录。请运行 install（它也会接管手动安装的程序），或用 --dir 指定安装目录。"
    ),
    "receipt.newer": (
        "{path} 的格式版本为 {found}，本安装器只支持格式 {known}。请使用该目录中已安装的新版程序。"
    ),
    "install.older": (
        "该来源的最新版本 {latest} 比已安装的 {version} 更旧，因此保留了现有版本。如需回退，请指定其标签。"
    ),
    "install.source_gone": (
        "本程序安装自 {source}，该目录已不存在，因此没有更新的版本可取。如需今后跟随正式发布的版本，请运行："
        "install --from {releases}"
    ),
    "install.no_release_yet": "{source} 还没有发布任何版本。",
    "install.pinned": "BETTER_EDIT_TOOLS_VERSION 把版本固定为 {tag}。取消该变量即可获取最新版本。",
    "install.pinned_lower": (
        "BETTER_EDIT_TOOLS_VERSION 把版本固定为 {tag}，而更新从不降级。如需回退，请运行 install {tag}。"
    ),
    "machine.original": (
        "{version} 是原版 Go 程序，没有 install 和 self 命令。如需其后继版本，请指定含有 0.15.0 "
        '或更高版本的来源，或在克隆的仓库中运行 "python3 -m release bootstrap"。'
    ),
    "machine.shadowed": (
        "PATH 中的同名命令是另一份程序：{other}。请使用完整路径，或删除那份程序并把 {folder} 加入 PATH。"
    ),
    "machine.packaged": (
        "Windows 把本程序放进了应用 {app} 的私有存储。其他程序可以打开这里报告的路径，"
        "但卸载该应用时本程序也会被删除，--link 在该应用之外也不起作用。如需避免，请先卸载，"
        "再从普通终端重新安装。"
    ),
    "machine.umask": "当前的 umask 使其他用户无法运行本程序。如需共享，请运行：{command}",
    "machine.sudo": (
        "这些文件位于其他用户的主目录中却属于 root，该用户将无法更新它们。安装不需要 sudo。要交还所有权，"
        "请运行：{command}"
    ),
    "machine.roots_home": (
        "在 sudo 下程序被装进了 root 的主目录，你自己的 MCP 客户端可能无法访问。请去掉 sudo 重新运行。"
    ),
    "link.hint": "本程序不在 PATH 中。如需加入，请加上 --link 再运行一次同样的命令。",
    "link.in_the_way": (
        "{path} 占用了链接的位置，且不是安装器放置的，未做任何安装。请将其移走，或去掉 --link。"
    ),
    "link.unfit_name": "{path} 含有分号或变量，不能加入 Path。请用 --dir 另选目录，或去掉 --link。",
    "link.failed": "程序已安装，但未能加入 PATH（{reason}）。请自行把 {folder} 加入 PATH。",
    "link.not_on_path": "{folder} 还不在 PATH 中。请把这一行加入 shell 的启动文件：{line}",
    "link.new_terminal": "只有此后启动的终端和客户端才能看到新的 Path。",
    "rollback.nothing": "{path} 中没有保留更早的版本。请运行 install 并指定所需的标签。",
    "rollback.damaged": "保留的 {version} 版已损坏：{name} 缺失或被改动。请改为运行 install {version}。",
    "check.damaged": (
        "{path} 中有 {count} 个文件缺失、被改动或不可执行：{names}。"
        "请运行 install {version} 并用 --dir 指向该目录来修复。"
    ),
    "check.by_hand": "本程序是手动解压的，因此没有把文件与发布版本比对。运行 install 即可校验并记录。",
    "config.unknown_client": "没有“{client}”的配置片段。可选的客户端：{clients}。",
    "config.no_such_root": "{path} 不是目录，服务器将无法启动。请创建该目录，或另行指定 --root。",
    "config.root_assumed": (
        "{client} 不会告诉服务器当前打开的项目，因此片段中写入了 {path}。如需其他目录，请指定 --root。"
    ),
    "config.root_needed": (
        "{client} 不会告诉服务器当前打开的项目，而 {path} 不是项目目录。请用 --root 指定项目目录后重新运行。"
    ),
    "config.variable": (
        "{client} 可能把 {path} 中的 {variable} 当作变量。请改用名称中不含它的目录，或指向该目录的链接。"
    ),
    "uninstall.blocked": (
        "无法删除 {path}（{reason}），因此本程序仍然保留。请关闭正在运行本程序的 MCP 客户端，"
        "检查权限和磁盘剩余空间，然后重新卸载。"
    ),
    "uninstall.leftover": "部分文件正在使用，留在了 {path} 中。等本程序的进程全部退出后，请删除该目录。",
    "done.installed": "已安装 better-edit-tools {version}（{os}-{arch}）。",
    "done.unchanged": "better-edit-tools {version} 已经安装，无需更改。",
    "done.up_to_date": "无需更新：已安装 {version}，最新发布版本为 {latest}。",
    "done.nothing_newer": "无需更新：已安装 {version}，没有更新的版本。",
    "done.update_available": "有新版本 {latest}（当前为 {version}）。运行 self update 即可更新。",
    "done.rolled_back": "已回退到 better-edit-tools {version}。",
    "done.checked": (
        "better-edit-tools {version} 状态正常：--version 和 MCP 握手均通过，{files} 个文件中没有发现改动。"
    ),
    "done.uninstalled": "已删除 {path}。请自行从 MCP 客户端配置中移除对应条目。",
    "done.purged": "已删除 {folder} 中的编辑历史。",
    "done.linked": "已为 PATH 建立链接：{link}",
    "done.config": "请把以下内容合并到 {file}（没有改动任何文件）：",
    "done.config_or_command": "没有改动任何文件。请把下面的片段合并到 {file}，或运行：{command}",
    "done.command_or_config": (
        "没有改动任何文件。下面的片段适用于 {file}，但其中有你个人的路径，而团队通常会提交该文件。"
        "建议改为给你的所有项目添加本服务器，运行：{command}"
    ),
    "done.reminder": (
        '如需中文工具说明，请在 MCP 服务器的 args 中加入 "--lang", "zh"。command 填写以下路径：'
    ),
    "done.warning": "警告：{warning}",
    "done.attestation": "已校验：由 {signer} 的发布工作流构建。",
    "done.checksum": "已通过校验和校验。",
    "help.install": "下载、校验并安装发布版本（默认为最新版）",
    "help.update": "有更新的发布版本时安装它",
    "help.rollback": "离线回退到上一个版本",
    "help.check": "校验已安装的文件、--version 和 MCP 握手",
    "help.config": "输出 MCP 客户端的配置片段：{clients}",
    "help.uninstall": "删除安装器放置的文件",
    "help.skill": "输出一份 SKILL.md，供只有 shell 的智能体使用",
    "flag.from": "发布地址，或存放压缩包和 checksums.txt 的目录",
    "flag.mirror": "从该镜像下载压缩包；校验和与构建证明仍取自来源",
    "flag.sha256": "压缩包还必须符合的 SHA-256 值",
    "flag.dir": "安装目录",
    "flag.force": "即使已经安装，或最新版本更旧，也照样安装",
    "flag.link": "把程序加入 PATH",
    "flag.once": "--from 只用于本次安装，以后从发布地址更新",
    "flag.purge": "同时删除编辑历史",
    "flag.check": "只检查是否有新版本",
    "flag.root": "允许服务器编辑的目录；可重复指定",
    "flag.signer": "要求带有该 GitHub 仓库的构建证明，以后的更新也是如此",
}
