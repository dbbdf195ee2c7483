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
            Setup guide for agents: 智能体自助配置指南
            Clients: 客户端
            Private files: 私密文件
            Moving from the original: 从原版迁移
            Guides: 指南
            Reading and addresses: 读取与地址
            Editing by view: 按视图编辑
            Jupyter notebooks: Jupyter notebook
            Search and replace: 跨文件查找与替换
            Patches: 补丁
            Refactoring: 重构
            Files and folders: 文件与目录
            Undo and history: 撤销与历史
            Reference: 参考
            MCP tools: MCP 工具
            Command line: 命令行
            Syntax: 语法结构
            Limits and error codes: 限制与错误码
            Installer: 安装器
            Releases: 发布
            Performance: 性能
            Architecture: 架构
nav:
  - Home: index.md
  - Start:
      - Setup guide for agents: agent-setup.md
      - Clients: clients.md
      - Moving from the original: migration.md
  - Guides:
      - Reading and addresses: reading.md
      - Editing by view: safety.md
      - Search and replace: project.md
      - Refactoring: refactoring.md
      - Patches: patches.md
      - Files and folders: files.md
      - Undo and history: history.md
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
