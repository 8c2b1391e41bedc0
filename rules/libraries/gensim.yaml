format: 1
library: gensim
calls:
  - role: fitted-state
    names: [models.Word2Vec, models.FastText, models.Doc2Vec, models.Phrases, models.TfidfModel, models.LdaModel,
            models.LdaMulticore, models.LsiModel]
    arguments: {data: {position: 0, keyword: [sentences, documents, corpus]}}
