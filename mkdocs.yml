site_name: better-edit-tools
strict: true
validation:
  omitted_files: warn
  anchors: warn
theme:
  name: material
  # No web fonts: they are slow or blocked in China.
  font: false
  features: [content.code.copy]
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  # Chinese headings get anchors of their own, as on GitHub.
  - toc:
      slugify: !!python/name:markdown.extensions.toc.slugify_unicode
plugins:
  - search
  - i18n:
      docs_structure: folder
      fallback_to_default: false
      languages:
        - { locale: en, name: English, default: true }
        - locale: zh
          name: 中文
          nav_translations:
            Home: 首页
            Start: 入门
            Self-configuration guide for AI agents: AI 智能体自助配置指南
            Clients: 客户端
            Moving from the original: 从原版迁移
            Guides: 指南
            Reading and addresses: 读取与地址
            Editing by view: 按视图编辑
            Search and replace: 跨文件搜索与替换
            Refactoring: 重构
            Patches: 补丁
            Files and folders: 文件与目录
            Undo and checkpoints: 撤销与检查点
            Jupyter notebooks: Jupyter notebook
            Private files: 私密文件
            Reference: 参考
            MCP tools: MCP 工具
            Command line: 命令行
            Syntax: 语法
            Limits and error codes: 限制与错误码
            Installer: 安装器
            Releases: 发布
            Performance: 性能
            Architecture: 架构
            Glossary: 术语
nav:
  - Home: index.md
  - Start:
      - Self-configuration guide for AI agents: agent-setup.md
      - Clients: clients.md
      - Moving from the original: migration.md
  - Guides:
      - Reading and addresses: reading.md
      - Editing by view: safety.md
      - Search and replace: project.md
      - Refactoring: refactoring.md
      - Patches: patches.md
      - Files and folders: files.md
      - Undo and checkpoints: history.md
      - Jupyter notebooks: notebooks.md
      - Private files: privacy.md
  - Reference:
      - MCP tools: mcp.md
      - Command line: cli.md
      - Python API: python.md
      - Syntax: structure.md
      - Limits and error codes: limits.md
      - Installer: installer.md
      - Releases: releases.md
      - Performance: performance.md
      - Architecture: architecture.md
      - Glossary: glossary.md
