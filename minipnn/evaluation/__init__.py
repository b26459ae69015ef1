"""Model evaluation: splits, scores, cross-validation, paired tests and the kernel × σ sweep."""
