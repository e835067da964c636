BEGIN TRANSACTION;
CREATE TABLE hosts (name TEXT PRIMARY KEY, state TEXT NOT NULL);
INSERT INTO "hosts" VALUES('old.test','{"name": "old.test", "lanes": {"0/": [0, 1, 1.0], "7/": [1, 0, 0], "2/": [1, 1, 1.0]}, "is_seed": true, "ready_at": 1798681409.9030845, "robots_expire_at": {"http": 1798767809.8727336}, "recent_shapes": [2407249858, 1712853751]}');
CREATE TABLE places (name TEXT PRIMARY KEY, due REAL NOT NULL, score REAL NOT NULL) WITHOUT ROWID;
INSERT INTO "places" VALUES('old.test',0.0,8.66666666666666696273e-01);
CREATE TABLE queue (
    host TEXT, lane TEXT, number INTEGER, entry TEXT NOT NULL, PRIMARY KEY (host, lane, number)
) WITHOUT ROWID;
INSERT INTO "queue" VALUES('old.test','2/',4,'["http://old.test/2", 0, 2, 2, 0, 0, 0, false]');
INSERT INTO "queue" VALUES('old.test','7/',2,'["http://old.test/sitemap.xml", 1, 7, 1, 0, 0, 0, false]');
CREATE TABLE robots (origin TEXT PRIMARY KEY, rules TEXT NOT NULL);
INSERT INTO "robots" VALUES('http://old.test','');
CREATE TABLE seen (key INTEGER PRIMARY KEY, mark INTEGER NOT NULL);
INSERT INTO "seen" VALUES(12759012491801815,8);
INSERT INTO "seen" VALUES(149785826022204231,4);
INSERT INTO "seen" VALUES(560862383497408690,6);
INSERT INTO "seen" VALUES(842867232301537731,2);
CREATE TABLE sites (name TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "sites" VALUES('old.test');
CREATE INDEX line ON places (due, score DESC);
COMMIT;
PRAGMA user_version = 1;
