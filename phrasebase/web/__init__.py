"""The workbench: a local site for one corpus."""
