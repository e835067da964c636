"""The steps that decide which records, and which of their lines, a data set keeps."""
