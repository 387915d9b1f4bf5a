"""The build for games without Python: the models as WebAssembly and as native libraries."""
