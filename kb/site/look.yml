# The MkDocs settings that give a site kb's look. A project's mkdocs.yml overrides the theme's keys, and adds to its features.
theme:
  name: material
  font: false
  favicon: assets/kb/mark.svg
  icon:
    logo: material/check-decagram-outline
  features:
    - navigation.tabs
    - navigation.indexes
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-night
        name: Switch to the dark theme
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-sunny
        name: Switch to the light theme
markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
extra_css:
  - assets/kb/css/theme.css
  - assets/kb/css/menu.css
  - assets/kb/css/page.css
  - assets/kb/css/status.css
  - assets/kb/css/statements.css
  - assets/kb/css/tables.css
  - assets/kb/css/deductions.css
  - assets/kb/css/graph.css
  - assets/kb/css/overlays.css
  - assets/kb/css/search.css
  - assets/kb/css/reading.css
  - assets/kb/css/print.css
extra_javascript:
  - path: assets/kb/js/main.js
    type: module
