"""Works through many inputs: in this process, in several, or on a Dask cluster.

Only the process of the command touches the user's files. Workers get bytes and give back results.
"""
