"""The bridge to CheckerBoard: a DLL (C source in `bridge`, built into `data`) and its installer."""
