"""Word files. They are written in the layout that ExamSoft's Enterprise Portal imports."""
