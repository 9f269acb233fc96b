"""Process many inputs: in this process, in several, or on a Dask cluster.

Only the main process touches the user's files. Workers receive bytes and return results.
"""
