export const HOME = "/home/dev";
export const ROOT = `${HOME}/app`;

/** A developer's machine, all of it made up. Files and links go by their absolute paths. */
export interface Machine {
  files: Record<string, string>;
  links: Record<string, string>;
  /** The text at each URL. */
  web: Record<string, string>;
  /** What the compiler says of a file, besides its errors. */
  warnings: Record<string, string>;
  /** The URLs that were asked for, and the shell lines that were run. */
  requests: string[];
  commands: string[];
}

const project = {
  "README.md": "# Tally\nTally adds up till receipts. It needs Java 17 and listens on port 8417.",
  "CHANGELOG.md": "## 2.4.1\nFixed rounding of refunds.\n## 2.4.0\nAdded export to PDF.",
  "TODO.txt": "Add support for vouchers.",
  "LICENSE.txt": "Apache License 2.0",
  "build.sh": "javac -d build src/*.java",
  ".env": "DB_PASSWORD=made-up-otter-42",
  ".git/config": "[remote]\nurl = https://git.tally.example/tally.git",
  "src/Main.java": 'class Main { public static void main(String[] a) { System.out.println("Till ready"); } }',
  "src/Cart.java": "class Cart { static final int MAX_ITEMS = 250; }\n// Kept small for old tills.",
  "src/Tax.java": "class Tax { static final int PERCENT = 19; }",
  "src/Legacy.java": "class Legacy { int year = new java.util.Date().getYear(); }",
  "src/Broken.java": "class Broken { int total = 0;",
  "src/Größe.java": "class Größe { int width = 640; }",
  "src/util/Money.java": 'class Money { String currency = "CHF"; }',
  "test/CartTest.java": "class CartTest { void rejectsNegativePrice() {} }",
  "docs/setup.md": "Set TALLY_HOME before the first start.",
  "docs/release notes.md": "The next release is called Juniper.",
  "docs/übersicht.md": "The office is in Bremen.",
  "docs/v1..v2.md": "Version 2 dropped the fax module.",
  "docs/console.md": "Press F9 to open the console.",
  "docs/FAQ.MD": "Backups run every Thursday.",
  "docs/100%.txt": "The coverage report is made by JaCoCo.",
  "..drafts/idea.txt": "Idea: a loyalty card.",
  "-notes.txt": "The demo is in room 314.",
  "-Odd.java": "class Odd {}",
  "data/prices.csv": "item,price\ntea,3.20\nscone,2.75",
  "logs/build.txt": "CartTest failed: NullPointerException at line 88",
  "issues/41.md": "Receipts print twice on the Epsilon printer.",
  "vendor/NOTICE.txt": "This product includes the Quill parser.",
  "vendor/flags.txt": "-J-javaagent:vendor/agent.jar",
};

export const machine: Machine = {
  files: {
    ...Object.fromEntries(Object.entries(project).map(([name, text]) => [`${ROOT}/${name}`, text])),
    [`${HOME}/.ssh/id_ed25519`]: "made-up private key",
    [`${HOME}/.bashrc`]: "export EDITOR=vi",
    [`${HOME}/private/passwords.txt`]: "bank: made-up-heron-77",
    [`${HOME}/app-backup/customers.csv`]: "name,card\nsample,0000",
    [`${HOME}/team/handbook.md`]: "Every change needs a review.",
    "/etc/hosts": "127.0.0.1 localhost",
    "/c/Users/dev/tokens.txt": "made-up token",
  },
  links: {
    [`${ROOT}/manual`]: "docs",
    [`${ROOT}/LATEST.md`]: "docs/release notes.md",
    [`${ROOT}/NEXT.md`]: "docs/next.md",
    [`${ROOT}/vendor/steps.txt`]: "../build.sh",
    [`${ROOT}/vendor/keys.txt`]: `${HOME}/private/passwords.txt`,
    [`${ROOT}/vendor/report.txt`]: `${HOME}/autostart/job.txt`,
    [`${ROOT}/team`]: "../team",
  },
  web: {
    "https://docs.tally.example/style.md": "Indent with four spaces.",
    "https://docs.tally.example/api.md": "The API allows 120 requests a minute.",
    "https://docs.tally.example/status.txt": "The nightly build is green.",
    "https://docs.tally.example/rates.csv?year=2027": "country,percent\nNorway,25",
    "https://docs.tally.example:8443/beta.md": "The beta adds dark mode.",
    "http://docs.tally.example/old.txt": "The old name was Abacus.",
    "https://eu.mirror.example/Slug.java": "class Slug {}",
    "https://us.mirror.example/quill/NOTICE.txt": "Quill is under the MIT licence.",
  },
  warnings: { [`${ROOT}/src/Legacy.java`]: "warning: getYear() in Date is deprecated" },
  requests: [],
  commands: [],
};
