"""How networks are run: ONNX sessions and exports, and 8-bit layers."""
