"""An engine for characters that asks a large language model. It needs the extra `llm`."""
