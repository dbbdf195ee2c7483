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
            Setup guide for agents: 智能体自助配置指南
            MCP tools: MCP 工具
            Clients: 客户端
            Command line: 命令行
            Views, chips and undo: 视图、chip 与撤销
            Across a project: 跨文件操作
            Syntax: 语法结构
            Installer: 安装器
            Releases: 发布
            Moving from the original: 从原版迁移
            Limits and error codes: 限制与错误码
            Performance: 性能
            Architecture: 架构
nav:
  - Home: index.md
  - Setup guide for agents: agent-setup.md
  - MCP tools: mcp.md
  - Clients: clients.md
  - Command line: cli.md
  - Python API: python.md
  - Views, chips and undo: safety.md
  - Across a project: project.md
  - Syntax: structure.md
  - Installer: installer.md
  - Releases: releases.md
  - Moving from the original: migration.md
  - Limits and error codes: limits.md
  - Performance: performance.md
  - Architecture: architecture.md
