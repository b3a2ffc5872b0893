-- A memory in format 1, which every later release must open.
PRAGMA application_id = 1297568845;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE memory (
    source_language TEXT NOT NULL, target_language TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0, last_added REAL NOT NULL DEFAULT 0,
    subwords_learnt_from INTEGER NOT NULL DEFAULT 0, subwords BLOB);
INSERT INTO "memory" VALUES('en','fr',1,1700000000.0,0,NULL);
CREATE TABLE origins (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, digest BLOB, readings INTEGER NOT NULL);
INSERT INTO "origins" VALUES(1,'api',NULL,1);
CREATE TABLE parts (
    first INTEGER PRIMARY KEY, last INTEGER NOT NULL, size INTEGER NOT NULL, token TEXT NOT NULL);
INSERT INTO "parts" VALUES(1,1,1,'a2add95c38d24066a9435b5b53877996');
CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, checksum INTEGER NOT NULL);
INSERT INTO "sources" VALUES(1,'Open the file',-100676869);
CREATE TABLE units (
    id INTEGER PRIMARY KEY, source INTEGER NOT NULL, target TEXT NOT NULL, context TEXT NOT NULL,
    origin INTEGER NOT NULL, date REAL NOT NULL, count INTEGER NOT NULL,
    reading INTEGER NOT NULL, digest INTEGER NOT NULL);
INSERT INTO "units" VALUES(1,1,'Ouvrir le fichier','menu',1,1700000000.0,1,1,-8177390478981676559);
CREATE INDEX sources_by_checksum ON sources (checksum);
CREATE UNIQUE INDEX units_by_source ON units (source, origin, digest);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('sources',1);
COMMIT;
