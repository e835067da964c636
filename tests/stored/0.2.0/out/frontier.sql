BEGIN TRANSACTION;
CREATE TABLE gates (name TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "gates" VALUES('name old.test','[{},[1798698389.2403066]]');
CREATE TABLE lanes (
    origin TEXT, lane INTEGER, position REAL, key INTEGER, PRIMARY KEY (origin, lane, position, key)
) WITHOUT ROWID;
INSERT INTO "lanes" VALUES('http://old.test',3,4.0,12759012491801815);
CREATE TABLE notes (name TEXT PRIMARY KEY, note TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "notes" VALUES('options','{"discover": false, "max_depth": 1, "max_pages_per_host": null, "include": [], "exclude": [], "follow_traps": false}');
INSERT INTO "notes" VALUES('size','1');
CREATE TABLE origins (name TEXT PRIMARY KEY, state TEXT NOT NULL);
INSERT INTO "origins" VALUES('http://old.test','{"origin":"http://old.test","lanes":[[0,"/",0,0,1,1.0,0,0],[6,"/",0,0,0,0,0,0],[2,"/",0,0,1,0.3,0,0],[40,"",0,1,0,0,0,0]],"pushed":4,"pages":2,"is_seed":true,"has_records":true,"served_at":1798698389.1867929,"answered_at":1798698389.1903067,"is_prompt":true,"ready_at":1798698389.2403066,"robots_expire_at":1798784788.8211198,"answers":[[842867232301537731,1712853751],[560862383497408690,2407249858]],"missing_page":0}');
CREATE TABLE robots (origin TEXT PRIMARY KEY, rules TEXT NOT NULL);
INSERT INTO "robots" VALUES('http://old.test','');
CREATE TABLE scope (site TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "scope" VALUES('old.test');
CREATE TABLE turns (origin TEXT PRIMARY KEY, due REAL, priority REAL) WITHOUT ROWID;
CREATE TABLE urls (key INTEGER PRIMARY KEY, entry TEXT NOT NULL);
INSERT INTO "urls" VALUES(12759012491801815,'["http://old.test/2",12759012491801815,0,2,1,3,4,2,"http://old.test/1",2]');
INSERT INTO "urls" VALUES(149785826022204231,'["http://old.test/sitemap.xml",149785826022204231,1,6,0,1,0,1,"",null,0,0,0,true,0,1798698389.1903067,"missing","sitemap"]');
INSERT INTO "urls" VALUES(560862383497408690,'["http://old.test/1",560862383497408690,0,2,0,2,0,1,"http://old.test/0",0,0,0,0,true,0,1798698389.1353295,"kept","",1,true,"1665c35e7ae7ad90c8b60ec4711b199f",44]');
INSERT INTO "urls" VALUES(842867232301537731,'["http://old.test/0",842867232301537731,0,0,0,0,0,0,"",null,0,0,0,true,0,1798698389.023442,"kept","",1,true,"2b1cb02b44da41fbf2107661d8a71de2",44]');
CREATE INDEX turns_in_order ON turns (due, priority);
COMMIT;
PRAGMA user_version = 2;
