"""The named features of a segment (Schricker et al. 2019, section 3.4), a module for each group."""
