-- One row while a move log is in use: which log it is, and where its commits begin that are not here yet.
CREATE TABLE move_log (mark INTEGER NOT NULL, position INTEGER NOT NULL) STRICT;
