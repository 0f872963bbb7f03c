/*
summary = "List subject-verb-object triples."
title = "Subjects and objects"
purpose = "Find phrases"
rank = 8
usual = ["subject", "verb", "object"]
needs = "parses"
examples = ['triples DB --subject "i|we" --verb "*_up"', 'triples DB --verb eat --object "?"']

[parameters.subject]
type = "text"
help = "A lemma, with wildcards or alternatives; ? for none."

[parameters.verb]
type = "text"
help = "A lemma, followed by any particle and preposition: give_up, go_without, go_*."

[parameters.object]
type = "text"
help = "A lemma, with wildcards or alternatives; ? for none."

[parameters.min_frequency]
default = 1
*/
SELECT found.subject, found.verb, found.object, count(*) AS frequency, count(DISTINCT document_id) AS documents
FROM matching_triples($subject, $verb, $object, $within) AS found
GROUP BY ALL
HAVING frequency >= $min_frequency AND documents >= $min_documents
ORDER BY frequency DESC, found.verb, found.subject, found.object
LIMIT nullif($top, 0)
