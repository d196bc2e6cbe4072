"""The units above courses: schools, programs, tracks, years of study, phases and blocks."""
