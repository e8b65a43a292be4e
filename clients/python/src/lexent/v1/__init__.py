"""The messages and stubs of `lexent.v1`, which `clients/generate` writes."""
