"""Technical language labelling (Löwenmark et al.): training labels from maintenance notes."""
